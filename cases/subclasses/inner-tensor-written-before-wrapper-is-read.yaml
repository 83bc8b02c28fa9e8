name: inner-tensor-written-before-wrapper-is-read
about: >-
  A write to an inner tensor, reached through the wrapper's attribute, is seen by the next operator
  on the wrapper.
tags: [subclass, alias, mutation]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def skew(pair):
      pair.left.add_(5)
      return pair * 2

  pair = twin([1.0], [1.0])
  out = skew(pair)
expect:
  - out.left.tolist() == [12] and out.right.tolist() == [2]
