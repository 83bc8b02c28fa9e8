name: leaf-made-in-call-collects-gradient
about: >-
  A tensor that the call detaches and marks as requiring a gradient is a leaf, and backward fills
  its grad.
tags: [autograd, leaf]
program: |
  import torch

  @torch.compile
  def restart(t):
      leaf = (t * 2).detach().requires_grad_()
      return leaf, (leaf * 3).sum()

  leaf, loss = restart(torch.ones(2, device=DEVICE))
  loss.backward()
expect:
  - leaf.is_leaf and leaf.grad.tolist() == [3, 3]
