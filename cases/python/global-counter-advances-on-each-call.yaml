name: global-counter-advances-on-each-call
about: >-
  A global that the function increments has grown by one for each call.
tags: [global, side-effect]
program: |
  import torch

  step = 0

  @torch.compile
  def advance(t):
      global step
      step += 1
      return t * step

  outs = [advance(torch.ones(1, device=DEVICE)).item() for _ in range(3)]
expect:
  - outs == [1, 2, 3] and step == 3
