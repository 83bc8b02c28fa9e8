name: overwritten-slice-gets-no-gradient
about: >-
  Elements that are overwritten pass their gradient to the new values, and none to the old.
tags: [autograd, mutation, view]
program: |
  import torch

  @torch.compile
  def splice(w, patch):
      result = w * 2
      result[1:] = patch * 5
      return result.sum()

  w = torch.ones(3, device=DEVICE, requires_grad=True)
  patch = torch.ones(2, device=DEVICE, requires_grad=True)
  splice(w, patch).backward()
expect:
  - w.grad.tolist() == [2, 0, 0] and patch.grad.tolist() == [5, 5]
