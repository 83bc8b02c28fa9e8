name: returned-view-of-wrapper-stays-aliased
about: >-
  A view of a wrapper argument that is returned shares memory with that argument's inner tensors.
tags: [subclass, view, alias]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def tail(pair):
      return pair[1:], pair * 2

  pair = twin([1.0, 2.0], [3.0, 4.0])
  rest, doubled = tail(pair)
  rest.add_(100)
expect:
  - pair.right.tolist() == [3, 104]
