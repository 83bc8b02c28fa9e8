about: >-
  A NaN coordinate gives NaN in eager and 0 when compiled.
tags: [operator, inductor]
program: |
  import torch

  def f(x, grid):
      return torch.nn.functional.grid_sample(x, grid, align_corners=False)

  x = torch.ones(1, 1, 2, 2)
  grid = torch.tensor([[[[float("nan"), 0.0]]]])
  result = torch.compile(f)(x, grid)
