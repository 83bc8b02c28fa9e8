name: submodule-replaced-in-call
about: >-
  A submodule that is replaced in the middle of a call serves the rest of that call and later ones.
tags: [module, setattr]
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  @torch.compile
  def swap(net, spare, t):
      before = net(t)
      net[0] = spare
      return before, net(t)

  net, spare = nn.Sequential(Affine(2.0, 0.0)), Affine(5.0, 0.0)
  before, after = swap(net, spare, torch.ones(2, device=DEVICE))
expect:
  - before.tolist() == [2, 2] and after.tolist() == [5, 5] and net[0] is spare
