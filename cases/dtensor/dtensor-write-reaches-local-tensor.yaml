name: dtensor-write-reaches-local-tensor
about: >-
  An in-place operator on a DTensor changes the local tensor that it was made from.
tags: [dtensor, mutation, alias]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def decay(t):
      t.mul_(0.5)

  part = torch.full((2,), 4.0 + 4 * rank, device=DEVICE)
  decay(DTensor.from_local(part, mesh, [Shard(0)]))
expect:
  - part.tolist() == [2 + 2 * rank] * 2
