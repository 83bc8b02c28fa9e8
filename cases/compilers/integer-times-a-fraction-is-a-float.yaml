about: >-
  A Python float makes a product with integers a float.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x * 0.75

  result = f(torch.ones(1).byte())
