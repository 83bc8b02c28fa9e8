about: >-
  Ten to the power of 50 is no float32, and `logspace` says so.
tags: [operator, error, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(start, end):
      return torch.logspace(start, end, 1)

  try:
      result = f(torch.tensor(50.0), torch.tensor(1.0))
  except RuntimeError:
      result = "rejected"
