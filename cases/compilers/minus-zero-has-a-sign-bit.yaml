about: >-
  `signbit` tells -0.0 from 0.0.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.signbit()

  result = f(torch.tensor([-0.0]))
