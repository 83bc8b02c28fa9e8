about: >-
  Minus infinity to the power of 1 is itself.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, y):
      return torch.float_power(x, y)

  result = f(torch.tensor([-torch.inf]), torch.tensor(1.0))
