name: hook-exchanged-for-another
about: >-
  Removing one hook and adding another leaves their number the same, and the next call runs the new
  one.
tags: [hook, module, guard]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  net = nn.Sequential(Affine(1.0, 0.0))
  handle = net[0].register_forward_hook(lambda module, args, result: result + 1)
  run = torch.compile(net)
  first = run(torch.ones(2, device=DEVICE))
  handle.remove()
  net[0].register_forward_hook(lambda module, args, result: result * 9)
  second = run(torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [9, 9]
