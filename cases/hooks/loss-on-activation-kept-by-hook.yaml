name: loss-on-activation-kept-by-hook
about: >-
  An activation that leaves the model only through a hook can carry a loss of its own.
tags: [hook, autograd]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  kept = []
  net = nn.Sequential(Affine(2.0, 0.0), Affine(3.0, 0.0))
  net[0].register_forward_hook(lambda module, args, result: kept.append(result))
  out = torch.compile(net)(torch.ones(2, device=DEVICE))
  (out.sum() + 10 * kept[0].sum()).backward()
expect:
  - net[0].weight.grad.tolist() == [13, 13]
