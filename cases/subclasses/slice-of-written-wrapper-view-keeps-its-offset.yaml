name: slice-of-written-wrapper-view-keeps-its-offset
about: >-
  A slice of a written wrapper that is itself a slice starts where that slice starts.
tags: [subclass, view, mutation, fuzzed]
include: [../prelude/twin.py]
program: |
  @torch.compile
  def step(x):
      x.add_(10)
      return x[::2]

  whole = Twin(torch.tensor([1.0, 2.0], device=DEVICE), torch.zeros(2, device=DEVICE))
  out = step(whole[1:])
expect:
  - out.left.tolist() == [12]
