about: >-
  The last axis of `grid_sample`'s grid holds coordinates, and is not in the result.
tags: [operator, shape, exported, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x, grid):
      return F.grid_sample(x, grid, align_corners=False)

  result = f(torch.ones(1, 1, 1, 1), torch.ones(1, 1, 1, 2))
