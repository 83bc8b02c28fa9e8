name: wrappers-in-list-argument-are-dispatched
about: >-
  Wrappers that an operator receives inside a list, beside a plain tensor, still reach
  __torch_dispatch__.
tags: [subclass, list]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def join(pair, filler):
      return torch.cat([filler, pair, pair])

  out = join(twin([1.0], [2.0]), torch.zeros(1, device=DEVICE))
expect:
  - out.left.tolist() == [0, 1, 1] and out.right.tolist() == [0, 2, 2]
