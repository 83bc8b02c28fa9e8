about: >-
  `scatter_reduce` with `mean` averages the source and what was there.
tags: [operator, argument, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, index, source):
      return torch.scatter_reduce(x, 0, index, source, "mean")

  result = f(torch.full((2,), -7.0), torch.tensor([1]), torch.ones(1))
