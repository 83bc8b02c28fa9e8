name: parameter-data-replaced-between-calls
about: >-
  A parameter whose data is pointed at new memory is read from there on the next call.
tags: [guard, module, data]
include: [../prelude/affine.py]
program: |
  import torch

  layer = Affine(2.0, 0.0)
  run = torch.compile(layer)
  first = run(torch.ones(2, device=DEVICE))
  layer.weight.data = torch.full((2,), 6.0, device=DEVICE)
  second = run(torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [6, 6]
