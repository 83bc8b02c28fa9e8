name: outer-wrapper-of-left-operand-wins
about: >-
  When two unrelated wrappers meet, the left one dispatches first, so the result nests the right one
  inside it.
tags: [subclass, nested, type]
include: [../prelude/twin.py, ../prelude/sleeve.py]
program: |
  import torch

  @torch.compile
  def both_orders(pair, sleeve):
      return pair + sleeve, sleeve + pair

  twin_outside, sleeve_outside = both_orders(twin([1.0], [2.0]), Sleeve(torch.full((1,), 5.0, device=DEVICE)))
expect:
  - twin_outside.right.payload.tolist() == [7]
  - sleeve_outside.payload.left.tolist() == [6]
