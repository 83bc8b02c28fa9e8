about: >-
  A second call does not write into what the first returned.
tags: [operator, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return x * 2 + 1

  result = f(torch.zeros(1))
  second = f(torch.ones(1))
