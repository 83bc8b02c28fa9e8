name: differentiable-input-and-list-item-both-written
about: >-
  Of two inputs that are written in place, one of which requires a gradient, each gets its own new
  value.
tags: [mutation, autograd, fuzzed]
program: |
  import torch

  @torch.compile
  def process(x, y, items):
      x.add_(1)
      items[-1] += y

  derived = torch.ones(2, 3, device=DEVICE, requires_grad=True) * 4
  history = [torch.ones(2, 3, device=DEVICE)]
  process(derived, torch.ones(2, 3, device=DEVICE), history)
expect:
  - derived.tolist() == [[5] * 3] * 2
