about: >-
  The mean of equal values may be rounded, so their variance and their norm need not be exactly 0.
tags: [rounding, inductor]
program: |
  import torch

  def f(x):
      return x.var(1), x.std(1), torch.nn.functional.layer_norm(x.mT, [5])

  result = torch.compile(f)(torch.full((1, 5, 2), -3.38))
