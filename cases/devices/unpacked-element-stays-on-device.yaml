name: unpacked-element-stays-on-device
about: >-
  Unpacking a vector on the device gives its elements, on that device.
tags: [device, view, fuzzed]
program: |
  import torch

  @torch.compile
  def doubled_last(t):
      _, last = t
      return last * 2

  out = doubled_last(torch.ones(2, device=DEVICE))
expect:
  - out.item() == 2
