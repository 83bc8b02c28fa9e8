name: inner-tensor-also-passed-alone
about: >-
  A tensor that is both an argument and the inside of another argument is one tensor, so a write to
  it shows in the wrapper.
tags: [subclass, alias, mutation]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def bump_then_read(inner, pair):
      inner.add_(5)
      return pair * 2

  pair = twin([1.0], [1.0])
  out = bump_then_read(pair.right, pair)
expect:
  - out.right.tolist() == [12]
