about: >-
  `le_` returns its float operand, and no booleans.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, y):
      return x.le_(y)

  result = f(torch.ones(1), torch.ones(1))
