about: >-
  PyTorch's sign of NaN is 0.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.sign()

  result = f(torch.tensor([torch.nan]))
