name: written-view-follows-its-base-into-autograd
about: >-
  A view that was written has a history once its base is made to require a gradient.
tags: [autograd, view, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def step(x):
      crossed = x.transpose(0, 1)
      crossed.add_(1)
      x.requires_grad_(True)
      return crossed

  out = step(torch.ones(2, 2, device=DEVICE))
expect:
  - not out.is_leaf
