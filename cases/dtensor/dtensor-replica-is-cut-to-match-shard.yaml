name: dtensor-replica-is-cut-to-match-shard
about: >-
  Adding a replicated tensor to a sharded one uses each rank's own part of the replica.
tags: [dtensor]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def add(a, b):
      return a + b

  values = torch.arange(2.0, device=DEVICE)
  out = add(distribute_tensor(values, mesh, [Shard(0)]), distribute_tensor(values * 10, mesh, [Replicate()]))
expect:
  - out.placements == (Shard(0),) and out.to_local().tolist() == [11 * rank]
