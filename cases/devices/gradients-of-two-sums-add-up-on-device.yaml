name: gradients-of-two-sums-add-up-on-device
about: >-
  Two backward passes through plain sums leave a gradient of two in a leaf on the device.
tags: [device, autograd, fuzzed]
program: |
  import torch

  @torch.compile
  def double(t):
      return t * 2

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  w.sum().backward()
  w.sum().backward()
  doubled = double(w.grad)
expect:
  - doubled.tolist() == [4, 4]
