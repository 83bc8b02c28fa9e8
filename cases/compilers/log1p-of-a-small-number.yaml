about: >-
  log1p keeps the digits that log(1 + x) loses.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.log1p(x) / x

  x = torch.tensor([1e-10])
  result = f(x)
