name: global-comes-to-hide-a-builtin
about: >-
  A global that is defined after the first call hides the builtin of that name on the second.
tags: [guard, global]
program: |
  import torch

  @torch.compile
  def scale(t):
      return t * abs(-2)

  first = scale(torch.ones(2, device=DEVICE))
  abs = lambda number: 50
  second = scale(torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [50, 50]
