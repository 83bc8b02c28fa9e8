name: write-through-view-of-wrapper
about: >-
  Writing to one row of a wrapper changes that row of both inner tensors and nothing else.
tags: [subclass, view, mutation]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def clear_row(pair):
      pair[1].mul_(0)
      return pair + 1

  pair = twin([[1.0], [2.0]], [[3.0], [4.0]])
  out = clear_row(pair)
expect:
  - pair.left.tolist() == [[1], [0]] and out.right.tolist() == [[4], [1]]
