name: earlier-view-sees-later-write-to-base
about: >-
  A view taken before a write to its base shows the new values, while a clone taken then keeps the
  old.
tags: [view, mutation, order]
program: |
  import torch

  @torch.compile
  def snapshot(t):
      base = t + 1
      view, copy = base[:1], base[:1].clone()
      base.mul_(10)
      return view + 0, copy

  seen, kept = snapshot(torch.ones(2, device=DEVICE))
expect:
  - seen.tolist() == [20] and kept.tolist() == [2]
