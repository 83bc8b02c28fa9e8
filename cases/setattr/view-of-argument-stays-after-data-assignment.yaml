name: view-of-argument-stays-after-data-assignment
about: >-
  A returned view of an argument keeps the old memory when the call then assigns the argument's
  `.data`.
tags: [setattr, data, view, fuzzed]
program: |
  import torch

  @torch.compile
  def exchange(old, new):
      crossed = old.t()
      old.data = new
      return crossed

  out = exchange(torch.ones(2, 2, device=DEVICE), torch.zeros(2, 2, device=DEVICE))
expect:
  - out.tolist() == [[1, 1], [1, 1]]
