about: >-
  `max_unpool2d` puts each value at its index.
tags: [operator, exported, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x, indices):
      return F.max_unpool2d(x, indices, kernel_size=(3, 2))

  result = f(torch.ones(1, 1, 2), torch.tensor([[[6, 1]]]))
