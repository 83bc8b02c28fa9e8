name: gradient-of-unevenly-resharded-dtensor-is-dense
about: >-
  The gradient that comes back through an uneven change of shards has a dense local tensor.
tags: [dtensor, autograd, stride, fuzzed]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def reshard(t):
      return t.redistribute(placements=[Shard(1)])

  weight = torch.nn.Parameter(distribute_tensor(torch.ones(3, 3, device=DEVICE), mesh, [Shard(0)]))
  reshard(weight).sum().backward()
expect:
  - weight.grad.to_local().stride() == (3, 1)
