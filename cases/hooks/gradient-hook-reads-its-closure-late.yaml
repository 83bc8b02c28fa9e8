name: gradient-hook-reads-its-closure-late
about: >-
  A gradient hook runs during backward, so it reads a setting as it is then, not as it was during
  forward.
tags: [hook, autograd, closure]
program: |
  import torch

  settings = {"scale": 1}

  @torch.compile
  def loss_of(w):
      hidden = w * 2
      hidden.register_hook(lambda grad: grad * settings["scale"])
      return hidden.sum()

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  loss = loss_of(w)
  settings["scale"] = 8
  loss.backward()
expect:
  - w.grad.tolist() == [16, 16]
