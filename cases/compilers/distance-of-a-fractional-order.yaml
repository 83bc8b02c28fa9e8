about: >-
  `cdist` takes the size of a difference before its power.
tags: [operator, argument, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, y):
      return torch.cdist(x, y, 2.5)

  result = f(torch.zeros(1, 1), torch.ones(1, 1))
