about: >-
  `log_ndtr` loses no digits to cancellation at -5.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.special.log_ndtr(x)

  result = f(torch.tensor([-5.0]))
