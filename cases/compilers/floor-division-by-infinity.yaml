about: >-
  A negative number over infinity is floored to -1.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, y):
      return x // y

  result = f(torch.tensor([-1.5]), torch.tensor([torch.inf]))
