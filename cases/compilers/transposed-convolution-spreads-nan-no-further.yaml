about: >-
  A NaN in a kernel reaches only the outputs that it touches.
tags: [operator, boundary, exported, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x, weight):
      return F.conv_transpose1d(x, weight)

  result = f(torch.ones(1, 1, 1), torch.tensor([[[1.0, torch.nan]]]))
