name: sum-with-zeros-is-a-new-tensor
about: >-
  Adding a tensor of zeros gives a new tensor, so writing to the sum leaves the argument alone.
tags: [identity, alias, fuzzed]
program: |
  import torch

  @torch.compile
  def shift(t):
      return t + torch.zeros_like(t), gain * 2

  gain = torch.ones(2, device=DEVICE, requires_grad=True)
  start = torch.ones(2, device=DEVICE)
  shifted, _ = shift(start)
  shifted.add_(1)
expect:
  - start.tolist() == [1, 1]
