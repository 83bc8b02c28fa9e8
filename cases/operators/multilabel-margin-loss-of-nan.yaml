about: >-
  Eager leaves a NaN score out of the loss; the decomposition propagates it.
tags: [operator, inductor]
program: |
  import torch

  def f(x, target):
      return torch.nn.functional.multilabel_margin_loss(x, target)

  x = torch.tensor([0.5, float("nan"), 1.0])
  target = torch.tensor([0, -1, -1])
  result = torch.compile(f)(x, target)
