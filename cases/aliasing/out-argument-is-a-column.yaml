name: out-argument-is-a-column
about: >-
  An operator whose out= is a column of a matrix fills that column.
tags: [view, out, mutation]
program: |
  import torch

  @torch.compile
  def store(grid, t):
      torch.add(t, 1, out=grid[:, 1])

  grid = torch.zeros(2, 2, device=DEVICE)
  store(grid, torch.tensor([4.0, 6.0], device=DEVICE))
expect:
  - grid.tolist() == [[0, 5], [0, 7]]
