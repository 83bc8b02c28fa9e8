about: >-
  The gradient of `smooth_l1_loss` at NaN is NaN.
tags: [operator, autograd, inductor, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x, target):
      return F.smooth_l1_loss(x, target)

  x = torch.full((2,), torch.nan, requires_grad=True)
  result = f(x, torch.ones(2))
  result.sum().backward()
