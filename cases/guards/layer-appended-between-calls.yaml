name: layer-appended-between-calls
about: >-
  A layer appended to a Sequential after the first call runs on the second.
tags: [guard, module]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  net = nn.Sequential(Affine(2.0, 0.0))
  run = torch.compile(net)
  first = run(torch.ones(2, device=DEVICE))
  net.append(Affine(5.0, 0.0))
  second = run(torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [10, 10]
