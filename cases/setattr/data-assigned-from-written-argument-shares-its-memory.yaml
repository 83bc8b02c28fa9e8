name: data-assigned-from-written-argument-shares-its-memory
about: >-
  A tensor whose `.data` is set to an argument that the call has written to shares that argument's
  memory.
tags: [setattr, alias, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def adopt(t):
      with torch.no_grad():
          t.add_(1)
      running.data = t

  running = torch.ones(2, device=DEVICE)
  weights = torch.ones(2, device=DEVICE)
  adopt(weights)
  weights.add_(5)
expect:
  - running.tolist() == [7, 7]
