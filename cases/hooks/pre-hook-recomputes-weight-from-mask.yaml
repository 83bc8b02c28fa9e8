name: pre-hook-recomputes-weight-from-mask
about: >-
  A pre-hook derives the weight from a parameter and a mask, as pruning does. The gradient reaches
  the parameter through the mask.
tags: [hook, setattr, autograd]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  def apply_mask(module, args):
      module.weight = module.dense * module.mask

  layer = Affine(4.0, 0.0)
  layer.dense = layer.weight
  del layer.weight
  layer.register_buffer("mask", torch.tensor([1.0, 0.0], device=DEVICE))
  layer.register_forward_pre_hook(apply_mask)
  torch.compile(nn.Sequential(layer))(torch.ones(2, device=DEVICE)).sum().backward()
expect:
  - layer.weight.tolist() == [4, 0] and layer.dense.grad.tolist() == [1, 0]
