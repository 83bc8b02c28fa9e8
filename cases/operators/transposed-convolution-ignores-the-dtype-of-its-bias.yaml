about: >-
  A float32 bias does not widen a float16 `conv_transpose2d`.
tags: [operator, dtype, inductor, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x, weight, bias):
      return F.conv_transpose2d(x, weight, bias)

  result = f(torch.ones(1, 1, 1).half(), torch.ones(1, 1, 1, 1).half(), torch.ones(1))
