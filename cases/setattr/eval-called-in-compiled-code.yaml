name: eval-called-in-compiled-code
about: >-
  Calling eval inside compiled code turns dropout off at once, and the submodules stay in that mode.
tags: [module, setattr, side-effect]
program: |
  import torch
  from torch import nn

  @torch.compile
  def infer(net, t):
      net.eval()
      return net(t) + 1

  net = nn.Sequential(nn.Dropout(1.0))
  out = infer(net, torch.ones(2, device=DEVICE))
expect:
  - out.tolist() == [2, 2] and not net[0].training
