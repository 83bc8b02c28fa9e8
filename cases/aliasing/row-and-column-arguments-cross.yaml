name: row-and-column-arguments-cross
about: >-
  A row and a column of one matrix are both written, and the element they share gets both writes in
  order.
tags: [alias, mutation]
program: |
  import torch

  @torch.compile
  def update(row, column):
      row.add_(1)
      column.mul_(5)

  grid = torch.ones(2, 2, device=DEVICE)
  update(grid[0], grid[:, 1])
expect:
  - grid.tolist() == [[2, 10], [1, 5]]
