about: >-
  `arange(0.1, 1.1)` has one element.
tags: [operator, shape, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f():
      return torch.arange(0.1, 1.1, 1.0)

  result = f()
