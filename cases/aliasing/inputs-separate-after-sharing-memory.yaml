name: inputs-separate-after-sharing-memory
about: >-
  Code that was compiled for two aliases of one tensor writes each of two separate tensors once.
tags: [alias, guard, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def bump(first, second):
      second.add_(1)
      first.add_(1)

  shared = torch.ones(2, device=DEVICE)
  bump(shared[:], shared)
  other = torch.ones(2, device=DEVICE)
  bump(other, shared)
expect:
  - shared.tolist() == [4, 4] and other.tolist() == [2, 2]
