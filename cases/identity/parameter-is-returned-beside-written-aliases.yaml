name: parameter-is-returned-beside-written-aliases
about: >-
  A Parameter that is returned unchanged is that object, also when two other inputs share memory and
  one is written.
tags: [identity, alias, mutation, fuzzed]
program: |
  import torch

  class Model(torch.nn.Module):
      def __init__(self):
          super().__init__()
          self.weight = torch.nn.Parameter(torch.ones(2, device=DEVICE))

      def forward(self):
          kept = self.weight
          doubled = first * 2
          whole.add_(1)
          return self.weight

  whole = torch.ones(2, device=DEVICE)
  first = whole[0]
  model = Model()
  out = torch.compile(model)()
expect:
  - out is model.weight
