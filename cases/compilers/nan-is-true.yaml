about: >-
  As a boolean, NaN is true.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.bool()

  result = f(torch.tensor([torch.nan]))
