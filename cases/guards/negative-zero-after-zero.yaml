name: negative-zero-after-zero
about: >-
  Zero and negative zero are equal, yet dividing by them gives opposite infinities.
tags: [guard, value]
program: |
  import torch

  @torch.compile
  def divide(t, divisor):
      return t / divisor

  up = divide(torch.ones(1, device=DEVICE), 0.0)
  down = divide(torch.ones(1, device=DEVICE), -0.0)
expect:
  - up.item() > 0 > down.item()
