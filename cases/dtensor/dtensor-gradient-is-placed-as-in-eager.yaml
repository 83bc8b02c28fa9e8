name: dtensor-gradient-is-placed-as-in-eager
about: >-
  The gradient of a DTensor has the placement that eager's backward pass gives it, which need not be
  the DTensor's own.
tags: [dtensor, autograd, fuzzed]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def shift(t):
      return t + bias

  rows = distribute_tensor(torch.ones(2, 4, device=DEVICE), mesh, [Shard(1)])
  bias = torch.nn.Parameter(distribute_tensor(torch.ones(2, 4, device=DEVICE), mesh, [Shard(0)]))
  shift(rows).sum().backward()
expect:
  - bias.grad.placements == (Replicate(),)
