name: parameter-after-plain-tracked-tensor
about: >-
  isinstance tells a Parameter from a plain tensor that is like it in every other way.
tags: [guard, parameter, isinstance]
program: |
  import torch
  from torch import nn

  @torch.compile
  def decay(t):
      return t * 0.5 if isinstance(t, nn.Parameter) else t * 1

  plain = decay(torch.ones(2, device=DEVICE, requires_grad=True))
  learned = decay(nn.Parameter(torch.ones(2, device=DEVICE)))
expect:
  - plain.tolist() == [1, 1] and learned.tolist() == [0.5, 0.5]
