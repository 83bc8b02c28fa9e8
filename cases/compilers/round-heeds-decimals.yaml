about: >-
  `round` to hundreds makes 1 a 0.
tags: [operator, argument, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.round(decimals=-2)

  result = f(torch.ones(1))
