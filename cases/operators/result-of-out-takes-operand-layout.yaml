about: >-
  What is computed from an out= result has the layout of that result, not of the operand.
tags: [operator, inductor]
program: |
  import torch

  def f(x, out):
      return torch.logit(x, out=out) + 1

  x = torch.full((3, 3), 0.25).t()
  out = torch.ones(3, 3)
  result = torch.compile(f)(x, out)
