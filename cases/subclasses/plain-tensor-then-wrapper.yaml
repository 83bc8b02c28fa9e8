name: plain-tensor-then-wrapper
about: >-
  A function first called with a plain tensor gives a wrapper for a wrapper, and then a plain tensor
  again.
tags: [subclass, guard, type]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def double(t):
      return t * 2

  first = double(torch.ones(1, device=DEVICE))
  second = double(twin([1.0], [3.0]))
  third = double(torch.ones(1, device=DEVICE))
expect:
  - second.right.tolist() == [6] and type(third) is torch.Tensor
