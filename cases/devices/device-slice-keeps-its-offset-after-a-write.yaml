name: device-slice-keeps-its-offset-after-a-write
about: >-
  A slice on the device still starts at its own row when the call writes to its base and returns it.
tags: [device, view, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def bump(part):
      table.add_(1)
      return part

  table = torch.arange(4.0, device=DEVICE)
  out = bump(table[1:3])
expect:
  - out.tolist() == [2, 3]
