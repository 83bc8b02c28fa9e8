name: generator-sees-write-between-items
about: >-
  A generator computes each item when it is asked, so it sees a write that the loop made in between.
tags: [generator, mutation, order]
program: |
  import torch

  def doubles(t):
      for _ in range(2):
          yield t * 2

  @torch.compile
  def run(t):
      state = t.clone()
      for item in doubles(state):
          state.add_(item)
      return state

  out = run(torch.ones(1, device=DEVICE))
expect:
  - out.tolist() == [9]
