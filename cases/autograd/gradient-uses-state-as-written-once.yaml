name: gradient-uses-state-as-written-once
about: >-
  A module writes its state and then multiplies by it. The gradient holds the state's new value,
  with the write applied once.
tags: [autograd, mutation, fuzzed]
program: |
  import torch

  class Scaler(torch.nn.Module):
      def __init__(self):
          super().__init__()
          self.weight = torch.nn.Parameter(torch.ones(2, device=DEVICE))
          self.scale = torch.ones(2, device=DEVICE)

      def forward(self):
          self.scale.add_(1)
          return self.scale * self.weight

  @torch.compile
  def step():
      first, second = scaler()
      return second

  scaler = Scaler()
  step().backward()
expect:
  - scaler.weight.grad.tolist() == [0, 2]
