name: only-one-of-two-like-modules-is-hooked
about: >-
  A function that takes a module as its argument runs the hooks of the module that it is given.
tags: [hook, module, guard]
include: [../prelude/affine.py]
program: |
  import torch

  @torch.compile
  def apply(layer, t):
      return layer(t) + 1

  plain, hooked = Affine(1.0, 0.0), Affine(1.0, 0.0)
  hooked.register_forward_hook(lambda module, args, result: result * 9)
  first = apply(plain, torch.ones(2, device=DEVICE))
  second = apply(hooked, torch.ones(2, device=DEVICE))
expect:
  - first.tolist() == [2, 2] and second.tolist() == [10, 10]
