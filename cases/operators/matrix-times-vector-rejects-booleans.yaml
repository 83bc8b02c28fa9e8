about: >-
  Eager has no `mv` for booleans.
tags: [operator, error, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(matrix, vector):
      return torch.mv(matrix, vector)

  try:
      result = f(torch.tensor([[True]]), torch.tensor([True]))
  except RuntimeError:
      result = "rejected"
