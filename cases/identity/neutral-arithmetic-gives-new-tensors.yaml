name: neutral-arithmetic-gives-new-tensors
about: >-
  Adding zero and multiplying by one give new tensors, so writing to them leaves the argument alone.
tags: [identity, alias]
program: |
  import torch

  @torch.compile
  def neutral(t):
      return t + 0, t * 1

  start = torch.ones(2, device=DEVICE)
  added, multiplied = neutral(start)
  added.add_(1)
  multiplied.add_(2)
expect:
  - start.tolist() == [1, 1] and added.tolist() == [2, 2]
