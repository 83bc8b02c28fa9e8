name: hook-registered-and-removed-in-one-call
about: >-
  A hook that compiled code registers applies until that code removes it, and is gone afterwards.
tags: [hook, module]
include: [../prelude/affine.py]
program: |
  import torch

  layer = Affine(1.0, 0.0)

  @torch.compile
  def probe(t):
      handle = layer.register_forward_hook(lambda module, args, result: result * 5)
      hooked = layer(t)
      handle.remove()
      return hooked, layer(t)

  hooked, bare = probe(torch.ones(2, device=DEVICE))
expect:
  - hooked.tolist() == [5, 5] and bare.tolist() == [1, 1]
