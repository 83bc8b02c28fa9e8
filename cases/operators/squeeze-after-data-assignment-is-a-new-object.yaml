about: >-
  A view of an argument whose data was replaced is not the tensor that gave the data.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, giver):
      x.data = giver
      return x.squeeze()

  giver = torch.ones(2)
  result = f(torch.ones(2), giver)
