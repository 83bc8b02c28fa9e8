about: >-
  Without a batch axis, the unreduced loss has no axis either.
tags: [operator, shape, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x, target):
      return F.multilabel_margin_loss(x, target, reduction="none")

  result = f(torch.ones(2), torch.ones(2, dtype=torch.int64))
