name: dtensor-pending-sum-is-settled-before-relu
about: >-
  A pending sum is added up before an operator that is not linear is applied to it.
tags: [dtensor, reduction]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def positive_total(t):
      return t.sum().relu()

  out = positive_total(distribute_tensor(torch.tensor([-3.0, 5.0], device=DEVICE), mesh, [Shard(0)]))
expect:
  - out.to_local().item() == 2
