name: wrapper-around-detached-argument-shares-its-memory
about: >-
  A wrapper built around a detached argument that the call wrote to still shares that argument's
  memory.
tags: [subclass, alias, mutation, fuzzed]
include: [../prelude/sleeve.py]
program: |
  import torch

  @torch.compile
  def wrap(t):
      frozen = t.detach()
      frozen.add_(1)
      return Sleeve(frozen)

  weights = torch.ones(2, device=DEVICE)
  out = wrap(weights)
  weights.add_(5)
expect:
  - out.payload.tolist() == [7, 7]
