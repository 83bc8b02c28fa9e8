about: >-
  In training, batch norm uses the statistics of the batch, and not the running ones.
tags: [operator, argument, exported, fuzzed]
program: |
  import torch

  norm = torch.nn.BatchNorm2d(2)

  @torch.compile
  def f(x):
      return norm(x)

  result = f(torch.ones(1, 2, 2, 1))
