about: >-
  `std_mean` along one axis keeps the others, also with too few elements for its correction.
tags: [operator, shape, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.std_mean(x, dim=(1,), correction=2)

  result = f(torch.ones(1, 1))
