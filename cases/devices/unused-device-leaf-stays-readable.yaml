name: unused-device-leaf-stays-readable
about: >-
  After backward through one result of a call with dynamic shapes, the leaf behind the other result
  can still be read.
tags: [device, autograd, dynamic, fuzzed]
program: |
  import torch

  @torch.compile(dynamic=True)
  def both(a, b):
      return b + 3, 2 - a

  a = torch.ones(2, device=DEVICE, requires_grad=True)
  b = torch.ones(2, device=DEVICE, requires_grad=True)
  from_b, from_a = both(a, b)
  from_b.sum().backward()
expect:
  - a.tolist() == [1, 1] and b.grad.tolist() == [1, 1]
