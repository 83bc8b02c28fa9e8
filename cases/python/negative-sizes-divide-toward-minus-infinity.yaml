name: negative-sizes-divide-toward-minus-infinity
about: >-
  Floor division and remainder of a negative number made from a dynamic size follow Python, not C.
tags: [dynamic, arithmetic]
program: |
  import torch

  @torch.compile(dynamic=True)
  def blocks(t):
      n = t.shape[0]
      return t[:1] * (-n // 4), t[:1] * (-n % 4)

  quotient, remainder = blocks(torch.ones(5, device=DEVICE))
expect:
  - quotient.tolist() == [-2] and remainder.tolist() == [3]
