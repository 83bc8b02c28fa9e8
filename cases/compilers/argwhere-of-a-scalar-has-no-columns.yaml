about: >-
  `argwhere` gives a column for each axis, and a scalar has none.
tags: [operator, shape, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.argwhere()

  result = f(torch.tensor(1.0))
