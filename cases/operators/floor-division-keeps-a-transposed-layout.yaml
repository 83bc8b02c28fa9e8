about: >-
  The quotient by a tensor without dimensions is laid out like the dividend.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, divisor):
      return torch.floor_divide(x, divisor)

  result = f(torch.ones(2, 3).t(), torch.tensor(2.0))
