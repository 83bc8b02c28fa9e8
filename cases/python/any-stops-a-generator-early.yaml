name: any-stops-a-generator-early
about: >-
  any stops at the first true item, so the effects of the later ones do not happen.
tags: [generator, side-effect]
program: |
  import torch

  def check(trail, n):
      trail.append(n)
      return n > 1

  @torch.compile
  def search(trail, t):
      return t + any(check(trail, n) for n in (1, 2, 3))

  trail = []
  out = search(trail, torch.zeros(1, device=DEVICE))
expect:
  - trail == [1, 2]
