about: >-
  Eager rounds the quotient to bfloat16 (up to 3) before it truncates; Inductor truncates the
  float32 quotient.
tags: [rounding, inductor]
program: |
  import torch

  def f(x, y):
      return torch.div(x, y, rounding_mode="trunc")

  x = torch.tensor([2.140625, 3.859375], dtype=torch.bfloat16)
  y = torch.tensor([0.71484375, 1.2890625], dtype=torch.bfloat16)
  result = torch.compile(f)(x, y)
