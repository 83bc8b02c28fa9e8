about: >-
  An empty `dim` reduces nothing, also in a tensor of one element.
tags: [operator, shape, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.all(x, dim=())

  result = f(torch.ones(1))
