about: >-
  A NaN stays a NaN under clamp.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.clamp(-1, 1)

  x = torch.tensor([float("nan")])
  result = f(x)
