name: detach-in-place-cuts-the-callers-tensor
about: >-
  detach_ on an argument leaves the caller's tensor without a history.
tags: [autograd, detach, mutation]
program: |
  import torch

  @torch.compile
  def truncate(state):
      state.detach_()
      return state * 2

  state = torch.ones(2, device=DEVICE, requires_grad=True) * 3
  out = truncate(state)
expect:
  - state.grad_fn is None and not out.requires_grad
