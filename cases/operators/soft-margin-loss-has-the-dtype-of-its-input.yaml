about: >-
  A float64 target does not widen the result of `soft_margin_loss`.
tags: [operator, dtype, inductor, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x, target):
      return F.soft_margin_loss(x, target)

  result = f(torch.ones(1), torch.ones(1, dtype=torch.float64))
