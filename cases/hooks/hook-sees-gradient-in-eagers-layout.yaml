name: hook-sees-gradient-in-eagers-layout
about: >-
  The gradient that a hook receives has the strides that it has in eager.
tags: [hook, autograd, stride, fuzzed]
program: |
  import torch

  @torch.compile
  def scale(t):
      hidden = t * gain
      hidden.register_hook(lambda grad: seen.append(grad))
      return hidden * 2

  seen = []
  gain = torch.ones(2, 2, device=DEVICE, requires_grad=True)
  scale(torch.ones(2, 2, device=DEVICE).t()).sum().backward()
expect:
  - seen[0].is_contiguous()
