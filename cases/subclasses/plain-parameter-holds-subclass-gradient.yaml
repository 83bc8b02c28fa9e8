name: plain-parameter-holds-subclass-gradient
about: >-
  A plain parameter whose grad is a wrapper tensor, left by an earlier backward pass, can be used in
  compiled code.
tags: [subclass, parameter, autograd]
link: https://github.com/pytorch/pytorch/issues/127470
include: [../prelude/sleeve.py]
program: |
  import torch

  gain = torch.nn.Parameter(torch.full((2,), 3.0, device=DEVICE))
  signal = Sleeve(torch.tensor([1.0, 4.0], device=DEVICE))
  (signal * gain).sum().backward()

  @torch.compile
  def amplify(t):
      return t * gain

  out = amplify(signal)
expect:
  - type(gain.grad) is Sleeve
