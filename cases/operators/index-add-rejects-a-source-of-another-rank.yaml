about: >-
  `index_add` does not broadcast its source.
tags: [operator, error, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, index, source):
      return torch.index_add(x, 0, index, source)

  try:
      result = f(torch.ones(2, 1), torch.tensor([1]), torch.ones(1))
  except RuntimeError:
      result = "rejected"
