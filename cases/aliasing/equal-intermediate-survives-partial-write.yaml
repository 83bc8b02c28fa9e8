name: equal-intermediate-survives-partial-write
about: Writing part of one intermediate leaves an equal one as it was.
tags: [mutation, view]
program: |
  import torch

  @torch.compile
  def patch(t):
      kept = t * 2
      changed = t * 2
      changed[0] = 9
      return changed + kept

  out = patch(torch.ones(3, device=DEVICE))
expect:
  - out.tolist() == [11, 4, 4]
