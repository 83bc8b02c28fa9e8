name: dtensor-sees-write-to-its-local-tensor
about: >-
  A write to the tensor from to_local is seen by the next operator on the DTensor.
tags: [dtensor, mutation, alias]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def offset(t):
      t.to_local().add_(rank + 1)
      return t * 2

  out = offset(distribute_tensor(torch.zeros(2, device=DEVICE), mesh, [Shard(0)]))
expect:
  - out.to_local().tolist() == [2 * rank + 2]
