about: >-
  A uint8 product wraps around, and does not stop at 255.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, y):
      return x * y

  result = f(torch.tensor([5]).byte(), torch.tensor([63]).byte())
