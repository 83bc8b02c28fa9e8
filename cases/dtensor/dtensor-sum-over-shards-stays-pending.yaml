name: dtensor-sum-over-shards-stays-pending
about: >-
  A sum over the sharded axis is left as a pending sum, in which each rank holds only its own part.
tags: [dtensor, reduction]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def total(t):
      return t.sum()

  out = total(distribute_tensor(torch.arange(4.0, device=DEVICE), mesh, [Shard(0)]))
expect:
  - out.placements[0].is_partial() and out.to_local().item() == [1, 5][rank]
