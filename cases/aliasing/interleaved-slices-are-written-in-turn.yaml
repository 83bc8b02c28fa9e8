name: interleaved-slices-are-written-in-turn
about: >-
  Writes to the even and the odd elements both survive, and the second reads the first.
tags: [view, mutation]
program: |
  import torch

  @torch.compile
  def lift(t):
      even, odd = t[::2], t[1::2]
      even.add_(10)
      odd.add_(even)

  values = torch.arange(4.0, device=DEVICE)
  lift(values)
expect:
  - values.tolist() == [10, 11, 12, 15]
