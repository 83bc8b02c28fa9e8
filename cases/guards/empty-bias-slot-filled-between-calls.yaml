name: empty-bias-slot-filled-between-calls
about: >-
  A Linear without a bias uses the one that it is given after the first call.
tags: [guard, module, parameter]
program: |
  import torch
  from torch import nn

  layer = nn.Linear(2, 1, bias=False, device=DEVICE)
  nn.init.constant_(layer.weight, 1.0)
  run = torch.compile(layer)
  first = run(torch.ones(2, device=DEVICE))
  layer.bias = nn.Parameter(torch.full((1,), 10.0, device=DEVICE))
  second = run(torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [12]
