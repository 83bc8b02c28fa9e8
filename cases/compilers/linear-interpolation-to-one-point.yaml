about: >-
  Linear interpolation to one point gives the middle.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x):
      return F.interpolate(x, 1, mode="linear")

  result = f(torch.tensor([[[-3.0, 1.0]]]))
