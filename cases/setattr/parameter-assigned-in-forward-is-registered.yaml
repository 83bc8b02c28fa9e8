name: parameter-assigned-in-forward-is-registered
about: >-
  A Parameter that compiled code assigns under a new name joins the module's parameters, after the
  others.
tags: [module, setattr, parameter]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  @torch.compile
  def adopt(layer, extra, t):
      layer.gain = extra
      return layer(t) * layer.gain

  layer = Affine(1.0, 0.0)
  extra = nn.Parameter(torch.full((2,), 3.0, device=DEVICE))
  out = adopt(layer, extra, torch.ones(2, device=DEVICE))
expect:
  - '[name for name, _ in layer.named_parameters()] == ["weight", "bias", "gain"]'
