name: pre-hook-rewrites-keyword-arguments
about: >-
  A pre-hook registered with with_kwargs can add a keyword argument that the caller left out.
tags: [hook, module, kwargs]
program: |
  import torch
  from torch import nn

  class Gain(nn.Module):
      def forward(self, t, factor=1):
          return t * factor

  net = nn.Sequential(Gain())
  net[0].register_forward_pre_hook(
      lambda module, args, kwargs: (args, {"factor": 6}), with_kwargs=True)
  out = torch.compile(net)(torch.ones(2, device=DEVICE))
expect:
  - out.tolist() == [6, 6]
