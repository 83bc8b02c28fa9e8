about: >-
  A probability of 2 is an error.
tags: [operator, error, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(p):
      return torch.bernoulli(p)

  try:
      result = f(torch.tensor(2.0))
  except RuntimeError:
      result = "rejected"
