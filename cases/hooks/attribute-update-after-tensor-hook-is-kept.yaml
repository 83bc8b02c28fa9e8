name: attribute-update-after-tensor-hook-is-kept
about: >-
  An attribute of a module that ties its parameters is still updated after a gradient hook is put on
  its result.
tags: [hook, setattr, module, fuzzed]
program: |
  import torch

  class Block(torch.nn.Module):
      def __init__(self):
          super().__init__()
          self.weight = torch.nn.Parameter(torch.ones(2, device=DEVICE))
          self.bias = torch.nn.Parameter(torch.ones(2, device=DEVICE))
          self.scale = 10

      def forward(self, t):
          self.weight = self.bias
          return t * 3

  @torch.compile
  def run():
      hidden = block(block.weight)
      hidden.register_hook(lambda grad: grad)
      block.scale += 4

  block = Block()
  run()
expect:
  - block.scale == 14
