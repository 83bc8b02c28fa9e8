about: >-
  Pooling returns the integer position of each maximum.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.nn.functional.max_pool1d(x, 2, return_indices=True)

  x = torch.tensor([[1.0, 0.0, 0.0, 1.0]])
  result = f(x)
