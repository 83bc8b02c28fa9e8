about: >-
  Near zero, atanh keeps the digits of its argument.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.atanh(x)

  result = f(torch.full((64,), 6e-9))
