name: argument-aliases-a-buffer
about: >-
  An argument that is a view of the module's own buffer sees the module's write to that buffer.
tags: [alias, mutation, buffer, module]
program: |
  import torch
  from torch import nn

  class Decay(nn.Module):
      def __init__(self):
          super().__init__()
          self.register_buffer("state", torch.full((3,), 8.0, device=DEVICE))

      def forward(self, t):
          self.state.mul_(0.5)
          return t + 1

  decay = Decay()
  out = torch.compile(decay)(decay.state[1:])
expect:
  - out.tolist() == [5, 5]
