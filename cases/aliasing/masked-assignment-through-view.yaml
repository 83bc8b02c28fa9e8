name: masked-assignment-through-view
about: >-
  Assignment under a boolean mask to one row reaches the base.
tags: [view, mutation, index]
program: |
  import torch

  @torch.compile
  def drop_negatives(grid):
      row = grid[1]
      row[row < 0] = 0

  grid = torch.tensor([[-1.0, 2.0], [-3.0, 4.0]], device=DEVICE)
  drop_negatives(grid)
expect:
  - grid.tolist() == [[-1, 2], [0, 4]]
