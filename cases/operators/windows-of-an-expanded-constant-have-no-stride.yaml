about: >-
  A view of one repeated element keeps its strides of 0.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      one = torch.full_like(x, 1.5)[:1]
      return one.expand_as(x).unfold(0, 2, 2)

  result = f(torch.ones(4))
