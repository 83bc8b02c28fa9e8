about: >-
  Dividing integers with / gives floats.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return x / 2

  x = torch.tensor([1, 3])
  result = f(x)
