name: wrapper-gradient-for-plain-output
about: >-
  A plain result that is later multiplied by a wrapper receives a wrapper gradient, and passes it on
  to its input.
tags: [subclass, autograd]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def triple(t):
      return t * 3

  point = torch.ones(1, device=DEVICE, requires_grad=True)
  (triple(point) * twin([1.0], [2.0])).sum().backward()
expect:
  - type(point.grad) is Twin and point.grad.right.tolist() == [6]
