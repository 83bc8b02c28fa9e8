name: hooks-of-parent-surround-hooks-of-child
about: >-
  A parent's pre-hook runs before its child's hooks, and its forward hook after them.
tags: [hook, module, order, side-effect]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  trail = []
  net = nn.Sequential(Affine(2.0, 0.0))
  net.register_forward_pre_hook(lambda module, args: trail.append("enter parent"))
  net.register_forward_hook(lambda module, args, result: trail.append("leave parent"))
  net[0].register_forward_pre_hook(lambda module, args: trail.append("enter child"))
  net[0].register_forward_hook(lambda module, args, result: trail.append("leave child"))
  out = torch.compile(net)(torch.ones(2, device=DEVICE))
expect:
  - trail == ["enter parent", "enter child", "leave child", "leave parent"]
