about: >-
  `atan2(0, -1)` is pi, and not minus pi.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(y, x):
      return torch.atan2(y, x)

  result = f(torch.zeros(1), -torch.ones(1))
