name: inner-tensor-replaced-in-call
about: >-
  After a wrapper's inner tensor is replaced by assignment, operators in the same call use the new
  one.
tags: [subclass, setattr]
include: [../prelude/quantized.py]
program: |
  import torch

  @torch.compile
  def rescale(weight):
      weight.scale = weight.scale * 4
      return weight + 0

  weight = quantized([1, 2], 0.5)
  out = rescale(weight)
expect:
  - out.tolist() == [2, 4] and weight.scale.item() == 2
