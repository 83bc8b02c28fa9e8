about: >-
  The result of put has the layout of its input.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, index, source):
      return torch.put(x, index, source)

  nothing = torch.zeros(0, dtype=torch.int64)
  result = f(torch.ones(2, 2, dtype=torch.int64).t(), nothing, nothing.clone())
