about: >-
  `any` gives a boolean, and not one of its floats.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.any(x, keepdim=False)

  result = f(torch.tensor([-0.5]))
