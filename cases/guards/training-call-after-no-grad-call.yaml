name: training-call-after-no-grad-call
about: >-
  A module first called under no_grad gives a differentiable result when it is next called outside
  it.
tags: [guard, grad-mode]
include: [../prelude/affine.py]
program: |
  import torch

  layer = Affine(2.0, 0.0)
  run = torch.compile(layer)
  with torch.no_grad():
      evaluated = run(torch.ones(2, device=DEVICE))
  trained = run(torch.ones(2, device=DEVICE))
expect:
  - trained.requires_grad and not evaluated.requires_grad
