about: >-
  `logspace` between tensors has an axis, even for one step.
tags: [operator, shape, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(start, end):
      return torch.logspace(start, end, 1)

  result = f(torch.tensor(1.0), torch.tensor(1.0))
