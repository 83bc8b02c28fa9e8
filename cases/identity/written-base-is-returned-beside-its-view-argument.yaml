name: written-base-is-returned-beside-its-view-argument
about: >-
  `mul_` returns the caller's own tensor when another argument is a view of it.
tags: [identity, alias, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def step(part, whole):
      before = 2 * part
      return whole.mul_(5), before

  whole = torch.ones(4, 2, device=DEVICE)
  out, before = step(whole[2:4], whole)
expect:
  - out is whole
