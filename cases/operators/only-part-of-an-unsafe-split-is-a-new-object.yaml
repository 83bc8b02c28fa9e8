about: >-
  A split into one part gives a new tensor object.
tags: [operator, identity, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.unsafe_split(x, 5, 1)

  x = torch.ones(1, 1)
  result = f(x)
