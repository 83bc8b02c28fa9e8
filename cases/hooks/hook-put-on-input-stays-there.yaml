name: hook-put-on-input-stays-there
about: >-
  A hook that compiled code puts on its argument also applies to a later backward pass that involves
  no compiled code.
tags: [hook, autograd, side-effect]
program: |
  import torch

  @torch.compile
  def arm(w):
      w.register_hook(lambda grad: grad * 10)
      return w + 1

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  out = arm(w)
  (w * 2).sum().backward()
expect:
  - w.grad.tolist() == [20, 20]
