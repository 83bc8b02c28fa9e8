name: forward-replaced-on-class-between-calls
about: >-
  A forward that is assigned to a module's class is used by the next call of a function that uses
  the module.
tags: [guard, setattr, module, fuzzed]
program: |
  import torch

  class Block(torch.nn.Module):
      def __init__(self):
          super().__init__()
          self.level = torch.ones(2, device=DEVICE)

      def forward(self, t):
          return t + 2

  @torch.compile
  def step():
      return block(block.level)

  block = Block()
  first = step()
  Block.forward = lambda self, t: t
  second = step()
expect:
  - second.tolist() == [1, 1]
