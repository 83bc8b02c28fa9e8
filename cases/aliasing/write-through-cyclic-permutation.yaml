name: write-through-cyclic-permutation
about: >-
  A write through a permutation that is not its own inverse goes back to the right positions.
tags: [view, mutation, stride]
program: |
  import torch

  @torch.compile
  def load(cube, values):
      cube.permute(1, 2, 0).copy_(values)

  cube = torch.zeros(2, 2, 2, device=DEVICE)
  load(cube, torch.arange(8.0, device=DEVICE).reshape(2, 2, 2))
expect:
  - cube.flatten().tolist() == [0, 2, 4, 6, 1, 3, 5, 7]
