about: >-
  Rounding to negative decimals takes an exact half to the even neighbour.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.round(x, decimals=-3)

  result = f(torch.tensor([-10500.0]))
