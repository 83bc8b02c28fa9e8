name: removed-tensor-hook-does-not-run
about: >-
  A tensor hook whose handle is removed in the same call has no effect on backward.
tags: [hook, autograd]
program: |
  import torch

  @torch.compile
  def loss_of(w):
      hidden = w * 3
      handle = hidden.register_hook(lambda grad: grad * 100)
      handle.remove()
      return hidden.sum()

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  loss_of(w).backward()
expect:
  - w.grad.tolist() == [3, 3]
