about: >-
  An int64 sum may be larger than any int32.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return x + 1

  x = torch.tensor([2**40])
  result = f(x)
