name: hook-of-reused-module-runs-each-time
about: >-
  A module that is called twice in one forward pass runs its hook twice, with each call's own
  result.
tags: [hook, module, side-effect]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  seen = []
  layer = Affine(2.0, 0.0)
  layer.register_forward_hook(lambda module, args, result: seen.append(result.detach()))
  out = torch.compile(nn.Sequential(layer, layer))(torch.ones(2, device=DEVICE))
expect:
  - '[t.tolist() for t in seen] == [[2, 2], [4, 4]]'
