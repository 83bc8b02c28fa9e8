name: subclass-swapped-after-compiled-call
about: >-
  torch.utils.swap_tensors, which module.to uses for wrapper subclasses, still works on a tensor
  that a compiled function has seen.
tags: [subclass, parameter, weakref, identity]
link: https://github.com/pytorch/pytorch/issues/141548
include: [../prelude/sleeve.py]
program: |
  import torch

  @torch.compile
  def double(t):
      return t * 2

  def swap_after_use():
      held, spare = Sleeve(torch.ones(2, device=DEVICE)), Sleeve(torch.zeros(2, device=DEVICE))
      double(held)
      torch.utils.swap_tensors(held, spare)
      return held

  held = swap_after_use()
expect:
  - held.payload.tolist() == [0, 0]
