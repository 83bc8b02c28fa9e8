about: >-
  An int64 dot product is not rounded to 24 bits.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, y):
      return torch.dot(x, y)

  result = f(torch.tensor([1, 9, 2**24, 2, 2**24]), torch.ones(5).long())
