about: >-
  A `q` below 0 is an error, also when it is given as a tensor.
tags: [operator, error, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, q):
      return torch.nanquantile(x, q)

  try:
      result = f(torch.ones(1), torch.tensor([-2.0]))
  except RuntimeError:
      result = "rejected"
