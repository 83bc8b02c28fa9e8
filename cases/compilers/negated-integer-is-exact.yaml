about: >-
  Negating an int64 does not round it to 24 bits.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return -x

  result = f(torch.tensor([2**25 - 1]))
