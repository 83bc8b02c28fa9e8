name: write-after-data-assignment-reaches-the-giver
about: >-
  Once .data has made two tensors share memory, the next call's write to one shows in the other.
tags: [setattr, alias, guard, fuzzed]
program: |
  import torch

  @torch.compile
  def update(giver, taker):
      taker.add_(1)
      taker.data = giver

  giver = torch.ones(2, device=DEVICE)
  taker = torch.ones(2, device=DEVICE)
  update(giver, taker)
  update(giver, taker)
expect:
  - giver.tolist() == [2, 2]
