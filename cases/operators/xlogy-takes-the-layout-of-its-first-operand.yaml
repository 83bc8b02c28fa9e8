about: >-
  Where the operands of `xlogy` disagree on a layout, the first decides.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, y):
      return torch.xlogy(x, y)

  result = f(torch.ones(3, 2), torch.ones(2, 3).t())
