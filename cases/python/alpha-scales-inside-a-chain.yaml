name: alpha-scales-inside-a-chain
about: The alpha of an add in the middle of pointwise operators scales its second operand.
tags: [python]
program: |
  import torch

  @torch.compile
  def blend(a, b):
      return torch.add(a * 2, b, alpha=3).neg()

  out = blend(torch.ones(2, device=DEVICE), torch.full((2,), 2.0, device=DEVICE))
expect:
  - out.tolist() == [-8, -8]
