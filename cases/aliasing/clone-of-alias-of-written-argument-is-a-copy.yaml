name: clone-of-alias-of-written-argument-is-a-copy
about: >-
  A clone of an argument is a copy, even when the call wrote to another argument on the same memory.
tags: [alias, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def advance_and_save(whole, part):
      whole.add_(1)
      return part.clone()

  state = torch.ones(8, device=DEVICE)
  saved = advance_and_save(state, state[1:5])
  state.zero_()
expect:
  - saved.tolist() == [2, 2, 2, 2]
