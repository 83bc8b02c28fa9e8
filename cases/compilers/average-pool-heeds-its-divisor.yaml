about: >-
  `avg_pool3d` divides by `divisor_override`.
tags: [operator, argument, exported, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x):
      return F.avg_pool3d(x, 2, divisor_override=1)

  result = f(torch.ones(1, 2, 2, 2))
