name: write-to-tracked-leaf-is-refused
about: >-
  An in-place operator on a leaf that requires a gradient raises and leaves it unchanged.
tags: [exception, autograd, mutation]
raises: RuntimeError
program: |
  import torch

  @torch.compile
  def bump(w):
      w.add_(1)

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  bump(w)
expect:
  - w.tolist() == [1, 1]
