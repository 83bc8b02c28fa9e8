name: forward-hooks-chain-in-order
about: >-
  Each forward hook receives the result of the one before it, and a prepended hook goes first.
tags: [hook, module, order]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  net = nn.Sequential(Affine(1.0, 0.0))
  net[0].register_forward_hook(lambda module, args, result: result + 1)
  net[0].register_forward_hook(lambda module, args, result: result * 10)
  net[0].register_forward_hook(lambda module, args, result: result * 3, prepend=True)
  out = torch.compile(net)(torch.ones(2, device=DEVICE))
expect:
  - out.tolist() == [40, 40]
