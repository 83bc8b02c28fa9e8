name: disjoint-inputs-after-overlapping-call
about: >-
  A function first called on overlapping windows treats unrelated tensors as unrelated on the next
  call.
tags: [alias, mutation, guard]
program: |
  import torch

  @torch.compile
  def bump_then_read(target, source):
      target.add_(10)
      return source + 0

  line = torch.zeros(3, device=DEVICE)
  first = bump_then_read(line[:2], line[1:])
  second = bump_then_read(torch.zeros(2, device=DEVICE), torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [1, 1]
