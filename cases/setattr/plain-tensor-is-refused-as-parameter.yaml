name: plain-tensor-is-refused-as-parameter
about: >-
  Assigning a plain tensor to a parameter's name raises TypeError and leaves the parameter in place.
tags: [module, setattr, parameter, exception]
include: [../prelude/affine.py]
program: |
  import torch

  @torch.compile
  def overwrite(layer):
      try:
          layer.weight = layer.weight * 2
      except TypeError:
          return layer.weight - 1
      return layer.weight + 1

  layer = Affine(3.0, 0.0)
  out = overwrite(layer)
expect:
  - out.tolist() == [2, 2] and isinstance(layer.weight, nn.Parameter)
