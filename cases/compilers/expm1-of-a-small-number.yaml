about: >-
  expm1 keeps the digits that exp(x) - 1 loses.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.expm1(x) / x

  x = torch.tensor([1e-10])
  result = f(x)
