about: >-
  The cross product does not take the layout of its first operand.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(a, b):
      return torch.linalg.cross(a, b)

  result = f(torch.ones(1, 2, 2, 3).contiguous(memory_format=torch.channels_last), torch.ones(1, 2, 2, 3))
