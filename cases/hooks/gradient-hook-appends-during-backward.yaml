name: gradient-hook-appends-during-backward
about: >-
  A hook on an intermediate appends to a list when backward runs, and not before.
tags: [hook, autograd, side-effect]
program: |
  import torch

  seen = []

  @torch.compile
  def loss_of(w):
      hidden = w + 1
      hidden.register_hook(lambda grad: seen.append(grad))
      return (hidden * 4).sum()

  loss = loss_of(torch.ones(2, device=DEVICE, requires_grad=True))
  before = len(seen)
  loss.backward()
expect:
  - before == 0 and seen[0].tolist() == [4, 4]
