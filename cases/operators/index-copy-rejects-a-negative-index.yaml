about: >-
  index_copy does not count from the end.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, index, source):
      return torch.index_copy(x, 0, index, source)

  try:
      result = f(torch.zeros(2), torch.tensor([-1]), torch.ones(1))
  except IndexError:
      pass
