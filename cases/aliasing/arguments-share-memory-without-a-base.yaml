name: arguments-share-memory-without-a-base
about: >-
  A tensor and its detached twin share memory although neither is a view of the other.
tags: [alias, mutation]
program: |
  import torch

  @torch.compile
  def bump_then_read(target, source):
      target.add_(3)
      return source * 2

  values = torch.ones(2, device=DEVICE)
  out = bump_then_read(values, values.detach())
expect:
  - out.tolist() == [8, 8]
