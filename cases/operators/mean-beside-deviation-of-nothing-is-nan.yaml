about: >-
  `std_mean` of an empty tensor gives NaN as its mean too.
tags: [operator, reduction, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.std_mean(x)

  result = f(torch.ones(0))
