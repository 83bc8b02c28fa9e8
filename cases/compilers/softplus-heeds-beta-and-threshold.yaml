about: >-
  Above its threshold, softplus is the identity.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.nn.functional.softplus(x, 2, -2)

  x = torch.ones(1)
  result = f(x)
