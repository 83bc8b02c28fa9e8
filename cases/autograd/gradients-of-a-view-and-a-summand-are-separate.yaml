name: gradients-of-a-view-and-a-summand-are-separate
about: >-
  Two leaves of one sum get gradients with separate memory, also when one enters through a view.
tags: [autograd, alias, view, fuzzed]
program: |
  import torch

  @torch.compile
  def add(a, b):
      return b.view(-1) + a

  a = torch.ones(4, requires_grad=True, device=DEVICE)
  b = torch.ones(4, requires_grad=True, device=DEVICE)
  add(a, b).sum().backward()
  a.grad.mul_(3)
expect:
  - b.grad.tolist() == [1, 1, 1, 1]
