name: wrapper-gradients-of-two-summands-are-separate
about: >-
  Two parameters that receive the same wrapped gradient get separate inner tensors.
tags: [subclass, autograd, alias, fuzzed]
include: [../prelude/sleeve.py]
program: |
  import torch

  @torch.compile
  def add(a, b):
      return a + b

  plain = torch.nn.Parameter(torch.ones(2, device=DEVICE))
  wrapped = torch.nn.Parameter(Sleeve(torch.ones(2, device=DEVICE)))
  add(wrapped, plain).sum().backward()
  plain.grad.mul_(3)
expect:
  - wrapped.grad.payload.tolist() == [1, 1]
