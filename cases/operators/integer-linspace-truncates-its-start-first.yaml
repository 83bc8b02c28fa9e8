about: >-
  An integer `linspace` from a tensor of 4.3 starts from 4.
tags: [operator, dtype, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(start):
      return torch.linspace(start, 1, 12, dtype=torch.int32)

  result = f(torch.tensor(4.3))
