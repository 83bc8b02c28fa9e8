about: >-
  With `alpha=0`, an infinity in the product does not reach the sum.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, a, b):
      return torch.addmm(x, a, b, alpha=0)

  result = f(torch.ones(1), torch.full((1, 2), torch.inf), torch.ones(2, 1))
