about: >-
  A uint8 of 254 is not -2 in a true division.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, y):
      return x / y

  result = f(torch.tensor([254]).byte(), torch.ones(1).byte())
