name: buffer-rebound-stays-a-buffer
about: >-
  Assigning a new tensor to a buffer's name keeps it a buffer, and leaves the old tensor unchanged.
tags: [module, setattr, buffer, identity]
program: |
  import torch
  from torch import nn

  class Running(nn.Module):
      def __init__(self):
          super().__init__()
          self.register_buffer("total", torch.zeros(2, device=DEVICE))

      def forward(self, t):
          self.total = self.total + t

  running = Running()
  old = running.total
  torch.compile(running)(torch.ones(2, device=DEVICE))
expect:
  - old.tolist() == [0, 0] and running.state_dict()["total"].tolist() == [1, 1]
