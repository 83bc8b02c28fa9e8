name: argument-leaves-its-view-by-data-assignment
about: >-
  Once a tensor's `.data` was assigned, a write to it no longer reaches a view that was taken
  before, though it is still that view's base.
tags: [alias, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def bump(t, other):
      t.add_(1)
      return other

  state = torch.ones(2, device=DEVICE)
  old = state[:]
  state.data = torch.full((2,), 5.0, device=DEVICE)
  out = bump(state, old)
expect:
  - out.tolist() == [1, 1]
