name: write-to-saved-argument-fails-backward
about: >-
  Backward raises if an argument that it needs was changed in place after the call.
tags: [autograd, mutation, exception]
raises: RuntimeError
program: |
  import torch

  @torch.compile
  def weigh(w, t):
      return (w * t).sum()

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  data = torch.ones(2, device=DEVICE)
  loss = weigh(w, data)
  data.add_(1)
  loss.backward()
expect:
  - w.grad is None
