name: inner-shape-changes-under-same-outer-shape
about: >-
  One scale for the tensor and one scale for each element look alike from outside, and each is
  applied as it should be.
tags: [subclass, guard, shape]
include: [../prelude/quantized.py]
program: |
  import torch

  @torch.compile
  def decode(weight):
      return weight + 1

  whole = decode(quantized([2, 4], 0.5))
  each = decode(quantized([2, 4], [1.0, 2.0]))
expect:
  - whole.tolist() == [2, 3] and each.tolist() == [3, 9]
