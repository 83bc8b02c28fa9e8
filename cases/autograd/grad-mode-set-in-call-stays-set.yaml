name: grad-mode-set-in-call-stays-set
about: >-
  Grad mode that compiled code switches off without a block is still off for the caller.
tags: [autograd, grad-mode, global-state]
program: |
  import torch

  @torch.compile
  def freeze(w):
      result = w * 2
      torch.set_grad_enabled(False)
      return result

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  inside = freeze(w)
  later = w * 2
  torch.set_grad_enabled(True)
expect:
  - inside.requires_grad and not later.requires_grad
