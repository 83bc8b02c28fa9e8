about: >-
  Writing to an `unfold` whose step is longer than its window leaves the other elements.
tags: [operator, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      windows = x.unfold(-1, 1, 2)
      windows.add_(1)

  x = torch.ones(2)
  result = f(x)
