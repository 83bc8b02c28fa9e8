name: parameter-from-detached-wrapper-sees-later-write
about: >-
  A Parameter that is made from a detached wrapper shares its memory, and so sees a later write.
tags: [subclass, parameter, alias, fuzzed]
include: [../prelude/twin.py]
program: |
  from torch import nn

  @torch.compile
  def step(x):
      rolled = x.roll(1, 0)
      weight = nn.Parameter(rolled.detach())
      rolled.add_(1)
      return weight * 2

  out = step(Twin(torch.ones(2, device=DEVICE), torch.zeros(2, device=DEVICE)))
expect:
  - out.left.tolist() == [4, 4]
