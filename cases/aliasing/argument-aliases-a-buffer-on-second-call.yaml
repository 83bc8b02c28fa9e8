name: argument-aliases-a-buffer-on-second-call
about: >-
  A write to an argument is seen through a module's buffer once the argument is an alias of it.
tags: [alias, guard, module, fuzzed]
program: |
  import torch

  class Model(torch.nn.Module):
      def __init__(self):
          super().__init__()
          self.register_buffer("running", torch.ones(2, device=DEVICE))

      def forward(self, x):
          x.add_(1)
          return self.running + 2

  model = Model()
  run = torch.compile(model)
  apart = run(torch.ones(2, device=DEVICE))
  together = run(model.running.detach())
expect:
  - together.tolist() == [4, 4]
