name: dtensor-resharded-from-rows-to-columns
about: >-
  Redistributing from rows to columns leaves each rank with its own column.
tags: [dtensor, collective]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def by_columns(t):
      return t.redistribute(mesh, [Shard(1)]) + 1

  out = by_columns(distribute_tensor(torch.arange(4.0, device=DEVICE).reshape(2, 2), mesh, [Shard(0)]))
expect:
  - out.to_local().tolist() == [[rank + 1], [rank + 3]]
