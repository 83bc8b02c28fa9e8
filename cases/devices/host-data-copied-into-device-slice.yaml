name: host-data-copied-into-device-slice
about: >-
  copy_ from an integer host tensor into a slice of a device tensor converts the values and reaches
  the base.
tags: [device, view, mutation, dtype]
program: |
  import torch

  @torch.compile
  def upload(buffer, values):
      buffer[1:].copy_(values)

  buffer = torch.zeros(3, device=DEVICE)
  upload(buffer, torch.tensor([4, 5]))
expect:
  - buffer.tolist() == [0, 4, 5]
