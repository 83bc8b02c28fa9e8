name: transposed-in-place-then-written
about: >-
  An argument that is transposed in place and then written ends with the new shape and the write in
  the right place.
tags: [metadata, mutation, stride]
program: |
  import torch

  @torch.compile
  def turn(grid):
      grid.t_()
      grid[0].add_(10)

  grid = torch.arange(6.0, device=DEVICE).reshape(2, 3).clone()
  turn(grid)
expect:
  - grid.tolist() == [[10, 13], [1, 4], [2, 5]] and grid.stride() == (1, 3)
