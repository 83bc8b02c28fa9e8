name: plain-gradient-for-wrapper-output
about: >-
  Backward may be started from a wrapper result with a plain gradient, which then serves both inner
  tensors.
tags: [subclass, autograd]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def square(t):
      return t * t

  point = twin([2.0], [3.0]).requires_grad_()
  square(point).backward(torch.ones(1, device=DEVICE))
expect:
  - point.grad.left.tolist() == [4] and point.grad.right.tolist() == [6]
