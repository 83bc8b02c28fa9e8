name: parameter-assignment-clears-the-instance-dict
about: >-
  Assigning a Parameter to a module removes an entry of that name from its `__dict__`, on every
  call.
tags: [setattr, module, guard, fuzzed]
program: |
  import torch
  from torch import nn

  layer = nn.Module()
  layer.weight = nn.Parameter(torch.ones(2, device=DEVICE))
  layer.bias = nn.Parameter(torch.zeros(2, device=DEVICE))

  @torch.compile
  def tie(x):
      layer.bias = layer.weight
      return x * 2

  tie(torch.ones(2, device=DEVICE))
  layer.__dict__["bias"] = layer.weight
  tie(torch.ones(2, device=DEVICE))
expect:
  - vars(layer).get("bias") is None
