about: >-
  `bitwise_and` of booleans and a Python integer is int64.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.bitwise_and(x, 0)

  result = f(torch.tensor([True]))
