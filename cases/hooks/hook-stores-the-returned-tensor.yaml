name: hook-stores-the-returned-tensor
about: >-
  The activation that a hook files in a dict is the very tensor that the call returns.
tags: [hook, identity, dict]
include: [../prelude/affine.py]
program: |
  import functools
  import torch
  from torch import nn

  activations = {}

  def keep(name, module, args, result):
      activations[name] = result

  net = nn.Sequential(Affine(2.0, 1.0))
  net[0].register_forward_hook(functools.partial(keep, "last"))
  out = torch.compile(net)(torch.ones(2, device=DEVICE))
expect:
  - activations["last"] is out
