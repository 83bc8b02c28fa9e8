name: hook-put-on-idle-move-reaches-the-parameter
about: >-
  `to` returns a Parameter that is already on the device, so a hook on the result is a hook on the
  Parameter.
tags: [hook, identity, fuzzed]
program: |
  import torch
  from torch import nn

  weight = nn.Parameter(torch.ones(2, device=DEVICE))

  @torch.compile
  def watch():
      weight.to(DEVICE).register_hook(lambda grad: grad * 3)

  watch()
  weight.sum().backward()
expect:
  - weight.grad.tolist() == [3, 3]
