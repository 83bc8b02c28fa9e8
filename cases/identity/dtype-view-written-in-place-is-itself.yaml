name: dtype-view-written-in-place-is-itself
about: >-
  An in-place operation on a dtype view returns that view, which is also the one that was stored.
tags: [identity, view, fuzzed]
program: |
  import torch

  @torch.compile
  def update(x):
      reinterpreted = x.view(torch.float32)
      history.append(reinterpreted)
      return reinterpreted.mul_(5)

  history = []
  result = update(torch.ones(2, device=DEVICE))
expect:
  - history[0] is result
