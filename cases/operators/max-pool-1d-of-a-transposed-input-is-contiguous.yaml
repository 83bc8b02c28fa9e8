about: >-
  Without gradients, eager's `max_pool1d` gives a contiguous result.
tags: [operator, stride, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x):
      return F.max_pool1d(x, 3)

  result = f(torch.ones(1, 6, 2).mT)
