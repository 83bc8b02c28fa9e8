name: clone-on-device-is-another-tensor
about: >-
  A result and its clone are two tensors on the device, so writing to one leaves the other alone.
tags: [device, identity, fuzzed]
program: |
  import torch

  @torch.compile
  def negate_twice(t):
      negated = -t
      return negated.clone(), negated

  copy, original = negate_twice(torch.ones(2, device=DEVICE))
  copy.zero_()
expect:
  - original.tolist() == [-1, -1]
