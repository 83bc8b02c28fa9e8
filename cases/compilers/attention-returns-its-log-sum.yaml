about: >-
  The second result of the CPU's flash attention has one number for each query.
tags: [operator, boundary, exported]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(x, x, x)

  x = torch.ones(1, 1, 1, 1)
  result = f(x)
