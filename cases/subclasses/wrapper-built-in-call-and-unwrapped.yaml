name: wrapper-built-in-call-and-unwrapped
about: >-
  A wrapper tensor built inside the compiled function gives its inner tensor back through the
  attribute.
tags: [subclass, getattr]
link: https://github.com/pytorch/pytorch/issues/112264
include: [../prelude/sleeve.py]
program: |
  import torch

  @torch.compile
  def round_trip(t):
      return Sleeve(t + 1).payload * 2

  out = round_trip(torch.arange(3.0, device=DEVICE))
expect:
  - out.tolist() == [2, 4, 6]
