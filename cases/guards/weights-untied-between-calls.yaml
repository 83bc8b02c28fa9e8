name: weights-untied-between-calls
about: >-
  Two layers that shared a weight on the first call each use their own once they are untied.
tags: [guard, module, parameter, identity]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  net = nn.Sequential(Affine(2.0, 0.0), Affine(2.0, 0.0))
  net[1].weight = net[0].weight
  run = torch.compile(net)
  tied = run(torch.ones(2, device=DEVICE))
  net[1].weight = nn.Parameter(torch.full((2,), 7.0, device=DEVICE))
  untied = run(torch.ones(2, device=DEVICE))
expect:
  - tied.tolist() == [4, 4] and untied.tolist() == [14, 14]
