about: >-
  A float32 sum of 39,304 terms in another order.
tags: [rounding, inductor]
program: |
  import torch

  def f(x):
      return x.sum()

  x = (torch.arange(34 ** 4 // 34) % 61 / 7 - 2.6).reshape(34, 34, 1, 34).contiguous(memory_format=torch.channels_last)
  result = torch.compile(f)(x)
