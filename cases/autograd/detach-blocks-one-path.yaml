name: detach-blocks-one-path
about: >-
  A straight-through estimator has the value of the rounded tensor and the gradient of the identity.
tags: [autograd, detach]
program: |
  import torch

  @torch.compile
  def straight_through(w):
      return w + (w.round() - w).detach()

  w = torch.tensor([0.25, 1.75], device=DEVICE, requires_grad=True)
  out = straight_through(w)
  out.sum().backward()
expect:
  - out.tolist() == [0, 2] and w.grad.tolist() == [1, 1]
