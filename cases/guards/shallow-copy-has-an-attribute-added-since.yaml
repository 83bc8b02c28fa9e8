name: shallow-copy-has-an-attribute-added-since
about: >-
  `copy.copy` copies the attributes that the object has at this call, including one that the last
  call added.
tags: [guard, setattr, fuzzed]
program: |
  import copy
  import torch

  class Tracker:
      pass

  tracker = Tracker()

  @torch.compile
  def step(x):
      before = copy.copy(tracker)
      tracker.total = x + 4
      return before

  first = step(torch.ones(2, device=DEVICE))
  second = step(torch.ones(2, device=DEVICE))
expect:
  - hasattr(second, "total") and not hasattr(first, "total")
