about: >-
  A Python number that is added to a float64 tensor is not rounded to float32 first.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return x + 0.1

  x = torch.zeros(1, dtype=torch.float64)
  result = f(x)
