about: >-
  `prod` of int16 is int64.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.prod(1)

  result = f(torch.ones(1, 1).short())
