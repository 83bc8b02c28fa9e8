about: >-
  With `ceil_mode`, backward divides by the size of the window that forward used.
tags: [operator, autograd, inductor, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x):
      return F.avg_pool3d(x, 2, ceil_mode=True)

  x = torch.ones(1, 3, 2, 2, requires_grad=True)
  result = f(x)
  result.sum().backward()
