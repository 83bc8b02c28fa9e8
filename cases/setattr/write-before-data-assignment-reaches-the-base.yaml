name: write-before-data-assignment-reaches-the-base
about: >-
  A view is written and then given other memory by `.data =`. Its old base keeps the write.
tags: [alias, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def move_on(other):
      slot.add_(1)
      slot.data = other

  table = torch.ones(2, device=DEVICE)
  slot = table[0]
  move_on(torch.ones(2, device=DEVICE))
expect:
  - table.tolist() == [2, 1]
