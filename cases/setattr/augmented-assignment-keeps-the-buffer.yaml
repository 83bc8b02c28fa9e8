name: augmented-assignment-keeps-the-buffer
about: >-
  An augmented assignment to a buffer writes in place and stores the same tensor back.
tags: [module, setattr, buffer, identity]
program: |
  import torch
  from torch import nn

  class Clock(nn.Module):
      def __init__(self):
          super().__init__()
          self.register_buffer("ticks", torch.zeros((), dtype=torch.int64, device=DEVICE))

      def forward(self):
          self.ticks += 1

  clock = Clock()
  held = clock.ticks
  tick = torch.compile(clock)
  tick()
  tick()
expect:
  - clock.ticks is held and held.item() == 2
