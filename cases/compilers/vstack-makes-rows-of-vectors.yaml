about: >-
  `vstack` of vectors is a matrix.
tags: [operator, shape, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.vstack([x, x, x])

  result = f(torch.ones(1))
