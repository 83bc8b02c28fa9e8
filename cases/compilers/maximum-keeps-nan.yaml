about: >-
  The maximum of a NaN and a number is a NaN, in a vector's body too.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x, y):
      return torch.maximum(x, y)

  x = torch.full((4,), float("nan"))
  y = torch.zeros(4)
  result = f(x, y)
