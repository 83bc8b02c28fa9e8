about: >-
  A float16 batch norm gives float16.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  norm = torch.nn.BatchNorm2d(2).half().eval()

  @torch.compile
  def f(x):
      return norm(x)

  result = f(torch.ones(1, 2, 1, 1).half())
