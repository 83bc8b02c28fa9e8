name: set-makes-two-tensors-share-memory
about: >-
  After set_ a tensor shares another's memory, in the rest of the call and afterwards.
tags: [alias, mutation, set]
program: |
  import torch

  @torch.compile
  def adopt(holder, source):
      holder.set_(source)
      return holder * 2

  holder, source = torch.zeros(2, device=DEVICE), torch.ones(2, device=DEVICE)
  out = adopt(holder, source)
  source.add_(4)
expect:
  - out.tolist() == [2, 2] and holder.tolist() == [5, 5]
