about: >-
  In bfloat16, a convolution and a group norm stay within a few last places.
tags: [operator, autocast, exported, fuzzed]
program: |
  import torch

  convolution = torch.nn.Conv2d(1, 2, 2)
  norm = torch.nn.GroupNorm(1, 2)

  @torch.compile
  def f(x):
      with torch.autocast("cpu"):
          return norm(convolution(x))

  result = f(torch.tensor([[[[0.557, 1], [1, 0.557], [1, 1]]]]))
