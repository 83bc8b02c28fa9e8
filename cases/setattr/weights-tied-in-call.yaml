name: weights-tied-in-call
about: >-
  Tying two weights inside compiled code leaves one Parameter in both modules, and it gets both
  gradients.
tags: [module, setattr, parameter, identity]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  @torch.compile
  def tie_and_run(net, t):
      net[1].weight = net[0].weight
      return net(t).sum()

  net = nn.Sequential(Affine(3.0, 0.0), Affine(7.0, 0.0))
  tie_and_run(net, torch.ones(2, device=DEVICE)).backward()
expect:
  - net[1].weight is net[0].weight and net[0].weight.grad.tolist() == [6, 6]
