name: out-argument-on-device-is-resized
about: >-
  An `out=` argument on the device takes the result's shape, also after it was reshaped in place.
tags: [device, mutation, shape, fuzzed]
program: |
  import torch

  @torch.compile
  def negate_into(t, out):
      torch.neg(t, out=out)
      out.unsqueeze_(-1)

  target = torch.ones(2, device=DEVICE)
  negate_into(torch.ones(2, device=DEVICE), target)
  negate_into(torch.ones(2, device=DEVICE), target)
expect:
  - target.shape == (2, 1)
