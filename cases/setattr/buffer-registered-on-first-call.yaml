name: buffer-registered-on-first-call
about: >-
  A module that registers a buffer on its first call finds and uses it on the second.
tags: [module, buffer, guard]
program: |
  import torch
  from torch import nn

  class Delta(nn.Module):
      def forward(self, t):
          if not hasattr(self, "origin"):
              self.register_buffer("origin", t.clone())
          return t - self.origin

  delta = Delta()
  run = torch.compile(delta)
  first = run(torch.ones(2, device=DEVICE))
  second = run(torch.full((2,), 5.0, device=DEVICE))
expect:
  - second.tolist() == [4, 4] and list(delta.state_dict()) == ["origin"]
