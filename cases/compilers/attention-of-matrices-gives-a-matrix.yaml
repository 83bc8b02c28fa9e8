about: >-
  Attention without a batch axis, with dropout, has two axes.
tags: [operator, shape, exported, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x):
      return F.scaled_dot_product_attention(x, x, x, dropout_p=0.5)

  result = f(torch.ones(1, 1))
