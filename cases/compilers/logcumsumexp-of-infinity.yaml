about: >-
  `logcumsumexp` of infinity is infinity.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.logcumsumexp(0)

  result = f(torch.tensor([torch.inf]))
