about: >-
  `asinh` loses no digits to cancellation below zero.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.asinh()

  result = f(torch.tensor([-2.84, -20.0]).half())
