about: >-
  The index of a window of minus infinities is in the input, and not in the padding.
tags: [operator, boundary, inductor, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x):
      return F.max_pool2d(x, 2, padding=1, return_indices=True)[1]

  result = f(torch.full((1, 1, 1), -torch.inf))
