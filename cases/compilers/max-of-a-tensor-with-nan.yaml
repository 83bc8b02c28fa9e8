about: >-
  The largest element of a tensor that holds a NaN is a NaN.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.max()

  x = torch.tensor([1.0, float("nan"), 2.0])
  result = f(x)
