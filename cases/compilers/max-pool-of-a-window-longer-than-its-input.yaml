about: >-
  With ceil_mode, a window that is longer than its input still gives one element.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.nn.functional.max_pool1d(x, kernel_size=3, ceil_mode=True)

  x = torch.ones(1, 1)
  result = f(x)
