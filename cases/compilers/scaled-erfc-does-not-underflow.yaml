about: >-
  `erfcx` of 8 is 0.07, though `erfc` is next to nothing there.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.special.erfcx(x)

  result = f(torch.tensor([8.0]))
