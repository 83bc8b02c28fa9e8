about: >-
  `l1_loss` weighs each difference.
tags: [operator, argument, fuzzed]
needs: [torch>=2.6]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x, target, weight):
      return F.l1_loss(x, target, weight=weight)

  result = f(torch.ones(2), torch.tensor([8.0, 1.0]), torch.tensor([3.0, 1.0]))
