about: >-
  `angle` of a complex tensor writes a new contiguous one.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(z):
      return torch.angle(z)

  result = f(torch.ones(2, 3, dtype=torch.complex64).t())
