name: wrapper-around-wrapper-holds-that-object
about: >-
  A wrapper that the call builds around a wrapped argument holds that very argument.
tags: [subclass, identity, fuzzed]
include: [../prelude/sleeve.py]
program: |
  import torch

  @torch.compile
  def wrap(t):
      return Sleeve(t)

  inner = Sleeve(torch.ones(2, device=DEVICE))
  outer = wrap(inner)
expect:
  - outer.payload is inner
