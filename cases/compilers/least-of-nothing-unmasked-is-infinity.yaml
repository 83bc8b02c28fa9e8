about: >-
  With all elements masked, `amin` is infinity, and not the largest float.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, mask):
      return torch.masked.amin(x, mask=mask)

  result = f(torch.ones(1), torch.tensor([False]))
