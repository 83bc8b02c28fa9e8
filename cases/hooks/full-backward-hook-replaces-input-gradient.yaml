name: full-backward-hook-replaces-input-gradient
about: >-
  A full backward hook changes the gradient of the module's input and leaves that of its parameters
  alone.
tags: [hook, autograd, module]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  net = nn.Sequential(Affine(2.0, 0.0))
  net[0].register_full_backward_hook(lambda module, inputs, outputs: (inputs[0] * -1,))
  point = torch.full((2,), 3.0, device=DEVICE, requires_grad=True)
  torch.compile(net)(point).sum().backward()
expect:
  - point.grad.tolist() == [-2, -2] and net[0].weight.grad.tolist() == [3, 3]
