name: argument-turns-out-to-be-the-global-object
about: >-
  `is` between an argument and a global plain object is false on one call and true on the next.
tags: [identity, guard, fuzzed]
program: |
  import torch

  class Tracker:
      pass

  @torch.compile
  def route(t, stats):
      return t + 1 if stats is tracker else t * 10

  tracker = Tracker()
  first = route(torch.ones(2, device=DEVICE), Tracker())
  second = route(torch.ones(2, device=DEVICE), tracker)
expect:
  - first.tolist() == [10, 10] and second.tolist() == [2, 2]
