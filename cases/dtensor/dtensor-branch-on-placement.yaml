name: dtensor-branch-on-placement
about: >-
  A branch on a DTensor's placements is decided for each argument.
tags: [dtensor, guard]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def scale(t):
      return t * 2 if t.placements[0].is_shard() else t * 5

  sharded = scale(distribute_tensor(torch.ones(2, device=DEVICE), mesh, [Shard(0)]))
  copied = scale(distribute_tensor(torch.ones(2, device=DEVICE), mesh, [Replicate()]))
expect:
  - sharded.to_local().tolist() == [2] and copied.to_local().tolist() == [5, 5]
