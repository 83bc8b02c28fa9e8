name: dtensor-transpose-moves-the-shard-axis
about: >-
  Transposing a matrix that is sharded by rows gives one that is sharded by columns.
tags: [dtensor, view]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def turn(t):
      return (t * 2).t()

  out = turn(distribute_tensor(torch.arange(4.0, device=DEVICE).reshape(2, 2), mesh, [Shard(0)]))
expect:
  - out.placements == (Shard(1),)
  - out.to_local().tolist() == [[4 * rank], [4 * rank + 2]]
