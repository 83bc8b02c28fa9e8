name: forward-hook-sees-replaced-arguments
about: >-
  A forward hook is given the arguments as the pre-hooks left them, not as the caller passed them.
tags: [hook, module]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  net = nn.Sequential(Affine(0.0, 0.0))
  net[0].register_forward_pre_hook(lambda module, args: (args[0] * 7,))
  net[0].register_forward_hook(lambda module, args, result: result + args[0])
  out = torch.compile(net)(torch.ones(2, device=DEVICE))
expect:
  - out.tolist() == [7, 7]
