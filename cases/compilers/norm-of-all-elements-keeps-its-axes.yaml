about: >-
  `keepdim` holds for a norm without `dim` too.
tags: [operator, shape, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.norm(x, torch.inf, keepdim=True)

  result = f(torch.ones(1))
