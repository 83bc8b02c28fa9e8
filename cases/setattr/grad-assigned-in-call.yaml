name: grad-assigned-in-call
about: >-
  A gradient that is assigned by hand inside compiled code is the one that a later backward pass
  adds to.
tags: [tensor, setattr, grad]
program: |
  import torch

  @torch.compile
  def seed(w, t):
      w.grad = t * 10

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  seed(w, torch.ones(2, device=DEVICE))
  (w * 2).sum().backward()
expect:
  - w.grad.tolist() == [12, 12]
