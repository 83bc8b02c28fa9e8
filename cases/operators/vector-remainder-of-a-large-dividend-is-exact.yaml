about: >-
  A remainder keeps its digits when the quotient is large.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(a, b):
      return torch.remainder(a, b)

  result = f(torch.tensor([8.65e8]), torch.full((5,), 4.36))
