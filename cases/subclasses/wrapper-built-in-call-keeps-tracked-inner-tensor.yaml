name: wrapper-built-in-call-keeps-tracked-inner-tensor
about: >-
  An inner tensor that requires a gradient still does after the call that wrapped it.
tags: [subclass, autograd, fuzzed]
include: [../prelude/sleeve.py]
program: |
  import torch

  @torch.compile
  def wrap(t):
      return Sleeve(t * 2)

  out = wrap(torch.ones(2, requires_grad=True, device=DEVICE))
expect:
  - out.payload.requires_grad
