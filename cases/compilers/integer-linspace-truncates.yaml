about: >-
  An int64 `linspace` truncates each of its points.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f():
      return torch.linspace(12, 0, 12, dtype=torch.int64)

  result = f()
