about: >-
  Eager's batch norm gives a contiguous result for a transposed matrix.
tags: [operator, stride, inductor, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x):
      return F.batch_norm(x.movedim(-1, 0), None, None, training=True)

  result = f(torch.ones(2, 2))
