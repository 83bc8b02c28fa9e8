about: >-
  An infinity off the diagonal does not reach it.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.diagonal().clone()

  result = f(torch.tensor([[1.0, torch.inf], [torch.inf, 2.0]]))
