name: wrapper-nests-deeper-on-second-call
about: >-
  A wrapper around a wrapper is not mistaken for the single wrapper of an earlier call.
tags: [subclass, guard, nested]
include: [../prelude/sleeve.py]
program: |
  import torch

  @torch.compile
  def bump(t):
      return t + 1

  shallow = bump(Sleeve(torch.ones(2, device=DEVICE)))
  deep = bump(Sleeve(Sleeve(torch.ones(2, device=DEVICE))))
expect:
  - deep.payload.payload.tolist() == [2, 2]
