name: inputs-share-memory-on-second-call
about: A write to one input is seen through another that shares its memory, though the first call had separate ones.
tags: [guard, alias, mutation]
program: |
  import torch

  @torch.compile
  def bump_then_read(target, source):
      target.add_(5)
      return source * 2

  apart = bump_then_read(torch.ones(3, device=DEVICE), torch.ones(3, device=DEVICE))
  shared = torch.ones(3, device=DEVICE)
  together = bump_then_read(shared, shared.detach())
expect:
  - together.tolist() == [12, 12, 12]
