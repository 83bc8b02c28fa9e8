name: wrapper-mutation-keeps-inner-objects
about: >-
  An in-place operator on a wrapper writes into the inner tensors that the caller holds and does not
  replace them.
tags: [subclass, mutation, identity]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def bump(pair):
      pair.add_(10)

  pair = twin([1.0], [2.0])
  held = pair.right
  bump(pair)
expect:
  - pair.right is held and held.tolist() == [12]
