name: wrapper-dtype-differs-from-inner-dtype
about: >-
  Compiled code sees a wrapper's own dtype, not that of the integer codes inside it.
tags: [subclass, dtype]
include: [../prelude/quantized.py]
program: |
  import torch

  @torch.compile
  def decode(weight):
      return torch.ones(2, dtype=weight.dtype, device=DEVICE) * weight

  out = decode(quantized([3, -5], 0.5))
expect:
  - type(out) is torch.Tensor and out.tolist() == [1.5, -2.5]
