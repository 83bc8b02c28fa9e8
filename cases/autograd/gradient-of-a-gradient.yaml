name: gradient-of-a-gradient
about: >-
  A gradient taken with create_graph can be differentiated again.
tags: [autograd, double-backward]
program: |
  import torch

  @torch.compile
  def cube(w):
      return (w * w * w).sum()

  w = torch.full((2,), 2.0, device=DEVICE, requires_grad=True)
  slope, = torch.autograd.grad(cube(w), w, create_graph=True)
  slope.sum().backward()
expect:
  - w.grad.tolist() == [12, 12]
