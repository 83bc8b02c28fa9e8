about: >-
  `var_mean` of an empty tensor is NaN.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.var_mean(x, False)

  result = f(torch.ones(0))
