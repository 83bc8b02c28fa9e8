about: >-
  An in-place index_reduce_ keeps the transposed layout of its tensor.
tags: [operator, inductor]
program: |
  import torch

  def f(x, index, src):
      return x.t().clone().index_reduce_(1, index, src, "prod").relu()

  x = torch.ones(3, 3, requires_grad=True)
  index = torch.tensor([0, 1])
  src = torch.full((3, 2), 2.0)
  result = torch.compile(f)(x, index, src)
