name: written-view-of-offset-argument-under-dynamic
about: >-
  With dynamic shapes, a written view of an argument that starts inside its storage is returned at
  that offset.
tags: [alias, view, mutation, dynamic, fuzzed]
program: |
  import torch

  @torch.compile(dynamic=True)
  def scale(t):
      return t.view_as(t).mul_(5)

  whole = torch.ones(12, device=DEVICE)
  out = scale(whole[6:12])
expect:
  - out.tolist() == [5] * 6
