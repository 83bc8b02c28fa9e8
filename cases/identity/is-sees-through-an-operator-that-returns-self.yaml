name: is-sees-through-an-operator-that-returns-self
about: >-
  Inside compiled code too, the result of an in-place operator or of a cast that does nothing is its
  argument.
tags: [identity]
program: |
  import torch

  @torch.compile
  def probe(t):
      fresh = t + 1
      return t + (fresh.mul_(2) is fresh) + 10 * (fresh.float() is fresh) + 100 * (fresh[:] is fresh)

  out = probe(torch.zeros(2, device=DEVICE))
expect:
  - out.tolist() == [11, 11]
