about: >-
  `any` of a uint8 tensor is uint8.
tags: [operator, dtype, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.any(x)

  result = f(torch.ones(1, dtype=torch.uint8))
