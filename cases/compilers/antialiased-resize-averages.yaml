about: >-
  Shrinking with `antialias` weighs all the pixels that it covers.
tags: [operator, argument, exported, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x):
      return F.interpolate(x, (1, 1), mode="bilinear", antialias=True)

  result = f(torch.tensor([[[[9.0, 1.0, 1.0, 1.0]]]]))
