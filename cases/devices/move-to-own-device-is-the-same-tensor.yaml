name: move-to-own-device-is-the-same-tensor
about: >-
  Moving a tensor to the device that it is on returns that tensor, also when the name has no index.
tags: [device, identity, fuzzed]
program: |
  import torch

  @torch.compile
  def place(t):
      return t.to(DEVICE)

  start = torch.ones(2, device=DEVICE)
  out = place(start)
expect:
  - out is start
