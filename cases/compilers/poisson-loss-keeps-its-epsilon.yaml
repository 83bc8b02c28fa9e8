about: >-
  The 1e-8 that `poisson_nll_loss` adds is no zero to be optimized away.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x, target):
      return F.poisson_nll_loss(x, target, log_input=False)

  result = f(torch.zeros(1), torch.ones(1))
