name: subclass-property-reads-inner-tensors
about: >-
  A property added to a wrapper's class computes from the inner tensors of the instance at hand.
tags: [subclass, property]
include: [../prelude/twin.py]
program: |
  import torch

  Twin.gap = property(lambda self: self.right - self.left)

  @torch.compile
  def spread(pair):
      return (pair * 2).gap

  out = spread(twin([1.0, 2.0], [4.0, 8.0]))
expect:
  - out.tolist() == [6, 12]
