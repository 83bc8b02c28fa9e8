about: >-
  The sum of two uint8 tensors is a uint8 tensor.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return x + x

  x = torch.tensor([200], dtype=torch.uint8)
  result = f(x)
