about: >-
  `exp` of NaN is NaN.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.exp()

  result = f(torch.tensor([torch.nan]))
