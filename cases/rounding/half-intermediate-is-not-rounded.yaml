about: >-
  Inductor keeps x + 0.1 in float32, and the subtraction magnifies eager's rounding.
tags: [rounding, inductor]
program: |
  import torch

  def f(x, y):
      return torch.rsub(x, y + 0.1, alpha=2)

  x = torch.tensor([2.0], dtype=torch.float16)
  y = torch.tensor([3.99], dtype=torch.float16)
  result = torch.compile(f)(x, y)
