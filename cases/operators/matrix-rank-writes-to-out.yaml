about: >-
  The ranks arrive in the tensor that was given as `out`.
tags: [operator, argument, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, ranks):
      torch.linalg.matrix_rank(x, out=ranks)

  ranks = torch.full((2,), 5.0)
  f(torch.ones(2, 1, 1), ranks)
