name: dtensor-hooks-wrap-and-unwrap
about: >-
  Hooks turn a module's plain input into a DTensor and its result back, as tensor parallelism does.
tags: [dtensor, hook, module]
ranks: 2
include: [../prelude/mesh.py, ../prelude/affine.py]
program: |
  import torch
  from torch import nn

  layer = Affine(0.0, 0.0)
  layer.weight = nn.Parameter(distribute_tensor(torch.tensor([2.0, 3.0], device=DEVICE), mesh, [Shard(0)]))
  layer.bias = nn.Parameter(distribute_tensor(torch.ones(2, device=DEVICE), mesh, [Shard(0)]))
  layer.register_forward_pre_hook(lambda module, args: DTensor.from_local(args[0], mesh, [Shard(0)]))
  layer.register_forward_hook(lambda module, args, result: result.to_local())
  out = torch.compile(nn.Sequential(layer))(torch.full((1,), 10.0, device=DEVICE))
expect:
  - type(out) is torch.Tensor and out.tolist() == [[21], [31]][rank]
