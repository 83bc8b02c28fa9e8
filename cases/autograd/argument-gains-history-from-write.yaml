name: argument-gains-history-from-write
about: >-
  A plain argument that has a tracked value added in place leads back to that value afterwards.
tags: [autograd, mutation]
program: |
  import torch

  @torch.compile
  def accumulate(total, w):
      total.add_(w * 3)

  total = torch.zeros(2, device=DEVICE)
  w = torch.ones(2, device=DEVICE, requires_grad=True)
  accumulate(total, w)
  total.sum().backward()
expect:
  - w.grad.tolist() == [3, 3]
