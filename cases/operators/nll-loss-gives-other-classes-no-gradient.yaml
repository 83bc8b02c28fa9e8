about: >-
  Only the target's class gets a gradient, even one that is NaN.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, target):
      return torch.nn.functional.nll_loss(x, target)

  x = torch.ones(2, requires_grad=True)
  f(x, torch.tensor(1)).backward(torch.tensor(torch.nan))
