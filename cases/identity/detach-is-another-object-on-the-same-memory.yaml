name: detach-is-another-object-on-the-same-memory
about: >-
  detach gives a new object even when no gradient is involved, and that object shares the argument's
  memory.
tags: [identity, alias]
program: |
  import torch

  @torch.compile
  def cut(t):
      return t.detach(), t + 1

  start = torch.ones(2, device=DEVICE)
  loose, _ = cut(start)
  loose.add_(4)
expect:
  - loose is not start and start.tolist() == [5, 5]
