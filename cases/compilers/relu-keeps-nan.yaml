about: >-
  A NaN stays a NaN under relu.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.relu()

  x = torch.tensor([float("nan")])
  result = f(x)
