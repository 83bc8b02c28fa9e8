name: module-move-keeps-weights-tied
about: >-
  Two layers that share a weight still share it after the model has moved to the device.
tags: [device, parameter, identity]
program: |
  import torch
  from torch import nn

  net = nn.Sequential(nn.Linear(2, 2), nn.Linear(2, 2))
  net[1].weight = net[0].weight
  net.to(DEVICE)
  out = torch.compile(net)(torch.ones(1, 2, device=DEVICE))
expect:
  - net[1].weight is net[0].weight
