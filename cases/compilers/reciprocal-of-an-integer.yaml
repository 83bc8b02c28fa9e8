about: >-
  The reciprocal of the integer 2 is 0.5.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.reciprocal()

  result = f(torch.tensor([2]))
