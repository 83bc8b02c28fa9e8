name: returned-parameter-is-the-modules-own
about: >-
  A parameter that is returned is the module's own Parameter, not a plain tensor with its data.
tags: [identity, parameter]
include: [../prelude/affine.py]
program: |
  import torch

  layer = Affine(2.0, 0.0)

  @torch.compile
  def run(t):
      return layer(t), layer.weight

  out, weight = run(torch.ones(2, device=DEVICE))
expect:
  - weight is layer.weight
