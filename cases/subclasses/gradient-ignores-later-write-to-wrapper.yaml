name: gradient-ignores-later-write-to-wrapper
about: >-
  A gradient uses the intermediate that was saved, also when the caller writes to the wrapper that
  it was computed from.
tags: [subclass, autograd, mutation, fuzzed]
include: [../prelude/sleeve.py]
program: |
  import torch

  @torch.compile
  def step(x):
      return x * 2 * gain

  gain = torch.nn.Parameter(torch.ones(2, device=DEVICE))
  wrapped = Sleeve(torch.ones(2, device=DEVICE))
  out = step(wrapped)
  wrapped.add_(1)
  out.sum().backward()
expect:
  - gain.grad.payload.tolist() == [2, 2]
