about: >-
  copysign of broadcast operands that need promotion gives another layout when compiled.
tags: [operator, inductor]
program: |
  import torch

  def f(x, y):
      return torch.copysign(x.transpose(0, 2), y)

  x = torch.ones(3, 1, 2, dtype=torch.bool)
  y = torch.ones(1, 2, 3, dtype=torch.bool)
  result = torch.compile(f)(x, y)
