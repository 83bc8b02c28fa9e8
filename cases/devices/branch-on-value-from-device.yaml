name: branch-on-value-from-device
about: >-
  A branch on a value that is fetched from the device is decided by each call's data.
tags: [device, graph-break, guard]
program: |
  import torch

  @torch.compile
  def clip(t):
      peak = t.max().item()
      return t / peak if peak > 1 else t + 0

  small = clip(torch.tensor([0.5, 1.0], device=DEVICE))
  large = clip(torch.tensor([2.0, 8.0], device=DEVICE))
expect:
  - small.tolist() == [0.5, 1] and large.tolist() == [0.25, 1]
