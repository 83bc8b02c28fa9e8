about: >-
  A cast to the dtype that a tensor has returns the tensor itself.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f():
      indices = torch.triu_indices(2, 2)
      return indices, indices.long()

  result = f()
