name: always-call-hook-runs-after-error
about: >-
  A forward hook registered with always_call runs although forward raised.
tags: [hook, module, exception]
program: |
  import torch
  from torch import nn

  class Picky(nn.Module):
      def forward(self, t):
          raise ValueError("no")

  trail = []
  picky = Picky()
  picky.register_forward_hook(lambda module, args, result: trail.append(result), always_call=True)

  @torch.compile
  def attempt(t):
      try:
          return picky(t + 1)
      except ValueError:
          return t - 1

  out = attempt(torch.zeros(2, device=DEVICE))
expect:
  - trail == [None] and out.tolist() == [-1, -1]
