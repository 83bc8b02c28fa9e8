about: >-
  Of two layouts, `fmin` follows the first.
tags: [operator, stride, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, y):
      return torch.fmin(x, y)

  result = f(torch.ones(2, 2), torch.ones(2, 2).t())
