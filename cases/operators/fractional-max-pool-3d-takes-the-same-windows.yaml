about: >-
  The same random numbers choose the same windows along each of three axes.
tags: [operator, random, inductor, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x):
      return F.fractional_max_pool3d(x, (2, 2, 3), output_size=(10, 3, 2))

  result = f(torch.arange(560.0).view(1, 16, 7, 5))
