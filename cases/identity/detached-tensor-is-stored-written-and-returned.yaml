name: detached-tensor-is-stored-written-and-returned
about: >-
  A detached tensor that is stored, updated with `+=` and returned is one object in both places.
tags: [identity, detach, mutation, fuzzed]
program: |
  import types
  import torch

  state = types.SimpleNamespace()

  @torch.compile
  def step(x):
      kept = x.detach()
      state.total = kept
      state.total += 3
      return kept

  out = step(torch.ones(2, device=DEVICE))
expect:
  - out is state.total
