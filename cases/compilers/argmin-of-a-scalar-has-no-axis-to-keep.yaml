about: >-
  `keepdim` adds no axis to a scalar.
tags: [operator, shape, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.argmin(keepdim=True)

  result = f(torch.tensor(1.0))
