about: >-
  Eager's logsigmoid gives a contiguous result; the decomposition keeps the operand's layout.
tags: [operator, inductor]
program: |
  import torch

  def f(x):
      return torch.nn.functional.logsigmoid(x)

  x = torch.ones(2, 3).t()
  result = torch.compile(f)(x)
