about: >-
  A float32 target does not widen the Huber loss of a bfloat16 input.
tags: [operator, dtype, inductor, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x, target):
      return F.huber_loss(x, target)

  result = f(torch.ones(1, dtype=torch.bfloat16), torch.ones(1))
