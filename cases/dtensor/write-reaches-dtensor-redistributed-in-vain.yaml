name: write-reaches-dtensor-redistributed-in-vain
about: >-
  Redistributing a DTensor to its own placements gives an alias, so a write to one is read through
  the other.
tags: [dtensor, mutation, alias, fuzzed]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def bump_and_sum(alias, original):
      alias.add_(1)
      return original.sum(0)

  grid = distribute_tensor(torch.ones(2, 2, device=DEVICE), mesh, [Shard(1)])
  sums = bump_and_sum(grid.redistribute(mesh, [Shard(1)]), grid)
expect:
  - sums.to_local().tolist() == [4]
