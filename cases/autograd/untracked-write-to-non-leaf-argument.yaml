name: untracked-write-to-non-leaf-argument
about: >-
  A write under no_grad changes an argument's values and leaves its history as it was.
tags: [autograd, mutation, grad-mode]
program: |
  import torch

  @torch.compile
  def rescale(hidden):
      with torch.no_grad():
          hidden.mul_(10)
      return hidden + 1

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  hidden = w + 1
  rescale(hidden).sum().backward()
expect:
  - hidden.tolist() == [20, 20] and w.grad.tolist() == [1, 1]
