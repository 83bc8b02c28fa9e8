name: gradient-flows-past-frozen-quantized-weight
about: >-
  A wrapper that needs no gradient is saved for backward, and the plain input's gradient is its
  decoded value.
tags: [subclass, autograd]
include: [../prelude/quantized.py]
program: |
  import torch

  @torch.compile
  def weigh(t, weight):
      return (t * weight).sum()

  point = torch.ones(2, device=DEVICE, requires_grad=True)
  weigh(point, quantized([2, -6], 0.5)).backward()
expect:
  - point.grad.tolist() == [1, -3]
