name: kept-activation-sees-later-in-place-relu
about: >-
  A hook that keeps a detached activation without copying it sees the in-place ReLU that follows.
tags: [hook, alias, mutation]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  kept = []
  net = nn.Sequential(Affine(1.0, 0.0), nn.ReLU(inplace=True))
  net[0].register_forward_hook(lambda module, args, result: kept.append(result.detach()))
  out = torch.compile(net)(torch.tensor([-3.0, 3.0], device=DEVICE))
expect:
  - kept[0].tolist() == [0, 3]
