about: >-
  The saved deviation of a single NaN is NaN.
tags: [operator, boundary, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, weight):
      return torch.native_layer_norm(x, (1,), weight, None, 1e-5)[2]

  result = f(torch.tensor([torch.nan]), torch.ones(1))
