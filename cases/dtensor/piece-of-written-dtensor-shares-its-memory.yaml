name: piece-of-written-dtensor-shares-its-memory
about: >-
  A piece of a DTensor that the call wrote to still shares the memory of its local tensor.
tags: [dtensor, mutation, alias, fuzzed]
ranks: 1
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def bump_and_split(t):
      t.add_(1)
      row, _ = t.chunk(2)
      piece, _ = row.chunk(2, dim=1)
      return piece

  grid = distribute_tensor(torch.ones(2, 4, device=DEVICE), mesh, [Replicate()])
  piece = bump_and_split(grid)
  grid.zero_()
expect:
  - piece.to_local().tolist() == [[0, 0]]
