name: wrapper-reduced-to-zero-dimensions
about: >-
  A full reduction of a wrapper is a wrapper without dimensions, around inner tensors without
  dimensions.
tags: [subclass, shape]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def total(pair):
      return pair.sum()

  out = total(twin([1.0, 2.0], [10.0, 20.0]))
expect:
  - out.shape == () and out.right.item() == 30
