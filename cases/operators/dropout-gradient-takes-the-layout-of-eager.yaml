about: >-
  `native_dropout_backward` lays out its result as eager does when gradient and mask differ.
tags: [operator, stride, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(grad, mask):
      return torch.ops.aten.native_dropout_backward(grad.movedim(-1, 0), mask, 0.0)

  result = f(torch.ones(2, 1, 1, 2), torch.ones(2, 1, 1, 2))
