about: >-
  `rad2deg` of float64 uses all the digits of pi.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.rad2deg()

  result = f(torch.ones(1).double())
