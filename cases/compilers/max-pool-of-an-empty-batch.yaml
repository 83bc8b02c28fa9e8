about: >-
  Pooling an empty batch keeps the other lengths.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.nn.functional.max_pool3d(x, 2, 2, 1)

  x = torch.ones(0, 1, 1, 1, 1)
  result = f(x)
