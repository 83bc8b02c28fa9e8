about: >-
  view_copy takes any layout in eager; tracing refuses a transposed one.
tags: [operator, inductor]
program: |
  import torch

  def f(x, out):
      return torch.view_copy(x, (6,), out=out)

  x = torch.arange(6.0).reshape(2, 3).t()
  out = torch.ones(6)
  result = torch.compile(f)(x, out)
