name: calling-forward-directly-skips-hooks
about: >-
  Hooks belong to the call of a module, so its forward method, called by name, runs none.
tags: [hook, module]
include: [../prelude/affine.py]
program: |
  import torch

  layer = Affine(2.0, 0.0)
  layer.register_forward_hook(lambda module, args, result: result + 100)

  @torch.compile
  def both(t):
      return layer.forward(t), layer(t)

  bare, hooked = both(torch.ones(2, device=DEVICE))
expect:
  - bare.tolist() == [2, 2] and hooked.tolist() == [102, 102]
