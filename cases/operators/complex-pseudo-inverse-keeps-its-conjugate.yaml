about: >-
  The pseudo-inverse of a complex row is conjugated.
tags: [operator, complex, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.linalg.pinv(x)

  result = f(torch.full((1, 2), 1 - 2j))
