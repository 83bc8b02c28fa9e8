about: >-
  `resize_` of a strided view takes the elements in the order of memory.
tags: [operator, stride, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x[::2].resize_(2, 2).clone()

  result = f(torch.arange(8.0))
