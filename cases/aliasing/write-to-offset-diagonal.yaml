name: write-to-offset-diagonal
about: >-
  A write to a diagonal above the main one leaves all other elements alone.
tags: [view, mutation]
program: |
  import torch

  @torch.compile
  def link_neighbours(grid):
      grid.diagonal(1).add_(7)

  grid = torch.zeros(3, 3, device=DEVICE)
  link_neighbours(grid)
expect:
  - grid.tolist() == [[0, 7, 0], [0, 0, 7], [0, 0, 0]]
