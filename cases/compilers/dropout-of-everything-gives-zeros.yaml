about: >-
  In training, dropout with `p=1` leaves nothing.
tags: [operator, argument, exported, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x):
      return F.dropout(x, p=1.0)

  result = f(torch.ones(2))
