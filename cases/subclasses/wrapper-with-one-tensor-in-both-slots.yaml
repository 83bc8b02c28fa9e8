name: wrapper-with-one-tensor-in-both-slots
about: >-
  A wrapper whose two inner tensors are the same object receives an in-place update twice.
tags: [subclass, alias, mutation]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def bump(pair):
      pair.add_(1)

  shared = torch.zeros(2, device=DEVICE)
  bump(Twin(shared, shared))
expect:
  - shared.tolist() == [2, 2]
