name: dtensor-replicated-weight-gets-pending-gradient
about: >-
  A replicated weight that meets a sharded batch gets a gradient that sums over the ranks.
tags: [dtensor, autograd, parameter]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch
  from torch import nn

  @torch.compile
  def project(batch, weight):
      return batch @ weight

  weight = nn.Parameter(distribute_tensor(torch.ones(1, 1, device=DEVICE), mesh, [Replicate()]))
  batch = distribute_tensor(torch.tensor([[2.0], [5.0]], device=DEVICE), mesh, [Shard(0)])
  project(batch, weight).to_local().sum().backward()
  total = weight.grad.full_tensor() + 0
expect:
  - total.tolist() == [[7]]
