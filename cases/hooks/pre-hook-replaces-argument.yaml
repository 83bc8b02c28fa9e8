name: pre-hook-replaces-argument
about: >-
  A forward pre-hook that returns a bare tensor replaces the module's only argument.
tags: [hook, module]
include: [../prelude/affine.py]
program: |
  import torch

  layer = Affine(2.0, 1.0)
  layer.register_forward_pre_hook(lambda module, args: args[0] + 10)
  out = torch.compile(layer)(torch.ones(2, device=DEVICE))
expect:
  - out.tolist() == [23, 23]
