name: two-wrappers-share-inner-tensor
about: >-
  Two wrapper arguments hold the same inner tensor, so a write through one is seen through the
  other.
tags: [subclass, alias, mutation]
link: https://github.com/pytorch/pytorch/issues/114415
include: [../prelude/sleeve.py]
program: |
  import torch

  @torch.compile
  def write_then_read(target, source):
      target.add_(10)
      return source * 2

  shared = torch.ones(3, device=DEVICE)
  out = write_then_read(Sleeve(shared), Sleeve(shared.view(3)))
expect:
  - out.payload.tolist() == [22] * 3
