about: >-
  A product of float64 matrices is float64.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, y):
      return x @ y

  result = f(torch.ones(1, 2).double(), torch.ones(2, 1).double())
