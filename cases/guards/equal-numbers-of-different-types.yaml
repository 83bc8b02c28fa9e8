name: equal-numbers-of-different-types
about: >-
  True, 1 and 1.0 are equal, yet each promotes a boolean tensor to its own dtype.
tags: [guard, dtype]
program: |
  import torch

  @torch.compile
  def shift(t, amount):
      return t + amount

  flags = torch.zeros(2, dtype=torch.bool, device=DEVICE)
  outs = [shift(flags, amount) for amount in (True, 1, 1.0)]
expect:
  - '[out.dtype for out in outs] == [torch.bool, torch.int64, torch.float32]'
