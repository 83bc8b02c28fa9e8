about: >-
  Outside training, the saved mean and deviation of batch norm are empty.
tags: [operator, shape, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, one):
      return torch._native_batch_norm_legit(x, one, one, one, one, False, 0.5, 1e-5)

  result = f(torch.ones(1, 1), torch.ones(1))
