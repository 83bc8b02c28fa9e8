about: >-
  `add` scales its second operand by `alpha`.
tags: [operator, argument, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, y):
      return torch.add(x, y, alpha=2)

  result = f(torch.ones(1), torch.ones(1))
