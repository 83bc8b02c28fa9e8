about: >-
  A float64 sum may be larger than any float32.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return x + x

  x = torch.tensor([1e100], dtype=torch.float64)
  result = f(x)
