about: >-
  `argmax` gives the place of a NaN.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.argmax()

  result = f(torch.tensor([1.0, 0.0, torch.nan, 2.0]))
