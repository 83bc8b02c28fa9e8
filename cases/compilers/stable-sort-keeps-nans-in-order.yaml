about: >-
  A stable sort leaves two NaNs as they stand.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return x.sort(stable=True)[1]

  result = f(torch.full((2,), torch.nan))
