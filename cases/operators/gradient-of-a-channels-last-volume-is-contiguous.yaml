about: >-
  `torch.gradient` along the batch joins its parts contiguously.
tags: [operator, stride, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.gradient(x)

  result = f(torch.ones(2, 2, 2, 2, 2).contiguous(memory_format=torch.channels_last_3d))
