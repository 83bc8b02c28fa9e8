name: parameter-assigned-through-compiled-module
about: >-
  A parameter assigned through the compiled module lands in the original, and the next call uses it.
tags: [module, wrapper, setattr]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  layer = Affine(2.0, 0.0)
  run = torch.compile(layer)
  first = run(torch.ones(2, device=DEVICE))
  run.weight = nn.Parameter(torch.full((2,), 9.0, device=DEVICE))
  second = run(torch.ones(2, device=DEVICE))
expect:
  - layer.weight.tolist() == second.tolist() == [9, 9]
