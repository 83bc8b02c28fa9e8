name: hook-on-view-before-its-base-is-written
about: >-
  A view that got a hook in the call survives a write to its base, which is another argument.
tags: [hook, alias, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def step(whole, part):
      part.register_hook(lambda grad: grad)
      whole.add_(1)

  whole = torch.ones(2, requires_grad=True, device=DEVICE) + 1
  part = whole[1:]
  step(whole, part)
expect:
  - part.tolist() == [3]
