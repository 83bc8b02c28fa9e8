about: >-
  A half-precision sum is not rounded before a comparison, so a boolean flips.
tags: [rounding, inductor]
program: |
  import torch

  def f(x):
      return x + 0.001 > 1

  x = torch.tensor([1.0], dtype=torch.bfloat16)
  result = torch.compile(f)(x)
