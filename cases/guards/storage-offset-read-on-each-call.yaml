name: storage-offset-read-on-each-call
about: >-
  storage_offset reports where this call's argument starts.
tags: [guard, view, metadata]
program: |
  import torch

  @torch.compile
  def locate(t):
      return t + t.storage_offset()

  line = torch.zeros(6, device=DEVICE)
  first = locate(line[1:3])
  second = locate(line[4:6])
expect:
  - first.tolist() == [1, 1] and second.tolist() == [4, 4]
