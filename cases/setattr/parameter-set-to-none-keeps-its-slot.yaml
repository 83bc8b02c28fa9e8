name: parameter-set-to-none-keeps-its-slot
about: >-
  Setting a parameter to None empties its slot, so the name still reads as None and is no longer
  listed.
tags: [module, setattr, parameter]
include: [../prelude/affine.py]
program: |
  import torch

  @torch.compile
  def drop_bias(layer, t):
      out = layer(t)
      layer.bias = None
      return out

  layer = Affine(2.0, 1.0)
  out = drop_bias(layer, torch.ones(2, device=DEVICE))
expect:
  - layer.bias is None and list(layer.state_dict()) == ["weight"]
