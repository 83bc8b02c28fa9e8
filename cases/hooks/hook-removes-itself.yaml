name: hook-removes-itself
about: >-
  A hook that removes its own handle runs on the first call only.
tags: [hook, module, guard]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  def once(module, args, result):
      handle.remove()
      return result + 100

  net = nn.Sequential(Affine(1.0, 0.0))
  handle = net[0].register_forward_hook(once)
  run = torch.compile(net)
  first = run(torch.ones(2, device=DEVICE))
  second = run(torch.ones(2, device=DEVICE))
expect:
  - first.tolist() == [101, 101] and second.tolist() == [1, 1]
