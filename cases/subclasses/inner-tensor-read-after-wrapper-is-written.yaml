name: inner-tensor-read-after-wrapper-is-written
about: >-
  An inner tensor that is read through the wrapper's attribute holds what was just written to the
  wrapper.
tags: [subclass, alias, mutation, fuzzed]
include: [../prelude/sleeve.py]
program: |
  import torch

  @torch.compile
  def bump(wrapped):
      wrapped.add_(1)
      return wrapped.payload * 3

  out = bump(Sleeve(torch.ones(2, device=DEVICE)))
expect:
  - out.tolist() == [6, 6]
