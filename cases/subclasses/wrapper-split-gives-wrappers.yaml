name: wrapper-split-gives-wrappers
about: >-
  An operator with several results wraps each of them, and each piece holds its own part of both
  inner tensors.
tags: [subclass, view]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def halves(pair):
      return (pair + 1).split(2)

  head, tail = halves(twin([1.0, 2.0, 3.0], [4.0, 5.0, 6.0]))
expect:
  - head.left.tolist() == [2, 3] and tail.right.tolist() == [7]
