name: hook-on-intermediate-rescales-gradient
about: >-
  A hook on a tensor that never leaves the compiled function still changes the gradient that flows
  through it.
tags: [hook, autograd]
program: |
  import torch

  @torch.compile
  def loss_of(w):
      hidden = w * 3
      hidden.register_hook(lambda grad: grad * -2)
      return hidden.sum()

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  loss_of(w).backward()
expect:
  - w.grad.tolist() == [-6, -6]
