name: wrapper-and-plain-results-interleave
about: >-
  Results that mix wrappers, plain tensors and numbers come back in their own positions with their
  own types.
tags: [subclass, type]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def mix(pair, plain):
      return plain + 1, pair * 2, 7, plain * 3, pair + plain

  first, second, third, fourth, fifth = mix(twin([1.0], [2.0]), torch.tensor([10.0], device=DEVICE))
expect:
  - type(first) is torch.Tensor and fourth.tolist() == [30]
  - second.right.tolist() == [4] and fifth.left.tolist() == [11]
