name: pre-hook-clamps-weight-in-place
about: >-
  A pre-hook that clamps a weight under no_grad changes the parameter itself before forward reads
  it.
tags: [hook, parameter, mutation]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  def constrain(module, args):
      with torch.no_grad():
          module.weight.clamp_(max=3)

  net = nn.Sequential(Affine(8.0, 0.0))
  net[0].register_forward_pre_hook(constrain)
  out = torch.compile(net)(torch.ones(2, device=DEVICE))
expect:
  - out.tolist() == net[0].weight.tolist() == [3, 3]
