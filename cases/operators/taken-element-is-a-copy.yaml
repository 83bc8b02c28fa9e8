about: >-
  `take` from a tensor of one element shares no memory with it.
tags: [operator, view, inductor, fuzzed]
program: |
  import torch

  @torch.compile(fullgraph=True)
  def f(x, index):
      return torch.take(x, index)

  result = f(torch.ones(1), torch.tensor(0))
