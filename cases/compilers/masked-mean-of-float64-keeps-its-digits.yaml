about: >-
  A masked mean of float64 is not rounded to float32.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.masked.mean(x)

  result = f(torch.tensor([-0.682], dtype=torch.float64))
