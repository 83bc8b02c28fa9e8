name: view-under-no-grad-is-a-leaf
about: >-
  A view that the call takes under no_grad is a leaf, with no history.
tags: [autograd, view, fuzzed]
program: |
  import torch

  @torch.compile
  def tail_of(t):
      with torch.no_grad():
          return t[1:]

  tail = tail_of(torch.ones(3, device=DEVICE, requires_grad=True))
expect:
  - tail.is_leaf
