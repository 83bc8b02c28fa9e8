name: callable-object-as-hook-keeps-count
about: >-
  A hook that is an object with __call__ updates its own attributes on every call.
tags: [hook, object, side-effect]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  class Meter:
      def __init__(self):
          self.calls = 0
          self.total = torch.zeros((), device=DEVICE)

      def __call__(self, module, args, result):
          self.calls += 1
          self.total = self.total + result.detach().sum()

  meter = Meter()
  net = nn.Sequential(Affine(2.0, 0.0))
  net[0].register_forward_hook(meter)
  run = torch.compile(net)
  first = run(torch.ones(2, device=DEVICE))
  second = run(torch.ones(2, device=DEVICE))
expect:
  - meter.calls == 2 and meter.total.item() == 8
