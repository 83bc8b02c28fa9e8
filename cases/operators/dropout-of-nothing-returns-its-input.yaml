about: >-
  `dropout` hands an empty tensor back as it is.
tags: [operator, shape, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.nn.functional.dropout(x), x + 1

  x = torch.ones(0, requires_grad=True)
  result, other = f(x)
