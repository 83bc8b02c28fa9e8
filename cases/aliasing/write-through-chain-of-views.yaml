name: write-through-chain-of-views
about: >-
  A write through a transpose, a slice and a selection lands on the right elements of the base.
tags: [view, mutation]
program: |
  import torch

  @torch.compile
  def mark(grid):
      grid.t()[1:][0].fill_(-1)

  grid = torch.arange(6.0, device=DEVICE).reshape(2, 3).clone()
  mark(grid)
expect:
  - grid.tolist() == [[0, -1, 2], [3, -1, 5]]
