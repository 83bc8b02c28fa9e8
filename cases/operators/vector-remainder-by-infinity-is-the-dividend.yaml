about: >-
  The remainder of a division by infinity is the dividend, however many elements there are.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(a, b):
      return torch.remainder(a, b)

  result = f(torch.ones(64), torch.full((64,), torch.inf))
