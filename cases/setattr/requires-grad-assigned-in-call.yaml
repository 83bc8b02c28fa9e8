name: requires-grad-assigned-in-call
about: >-
  Setting requires_grad on an argument makes the operations after it differentiable, and not those
  before it.
tags: [tensor, setattr, autograd]
program: |
  import torch

  @torch.compile
  def track(t):
      before = t * 2
      t.requires_grad = True
      return before, t * 3

  point = torch.ones(2, device=DEVICE)
  before, after = track(point)
  after.sum().backward()
expect:
  - not before.requires_grad and point.grad.tolist() == [3, 3]
