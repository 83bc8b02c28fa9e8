about: >-
  `logical_or` follows the layout of the operand that is not broadcast.
tags: [operator, stride, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, y):
      return torch.logical_or(x, y)

  result = f(torch.ones(1), torch.ones(2, 2).t())
