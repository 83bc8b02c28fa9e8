about: >-
  `atan2(0, 0)` is 0.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(y, x):
      return torch.atan2(y, x)

  result = f(torch.zeros(1), torch.zeros(1))
