about: >-
  Only pairs of a target and another class count, and a NaN margin is not above zero.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x, target):
      return F.multilabel_margin_loss(x, target)

  result = f(torch.full((2,), torch.nan), torch.tensor([1, 1]))
