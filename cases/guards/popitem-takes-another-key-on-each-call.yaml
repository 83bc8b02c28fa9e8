name: popitem-takes-another-key-on-each-call
about: >-
  `popitem` removes the entry that is last at that call.
tags: [dict, guard, side-effect, fuzzed]
program: |
  import torch

  @torch.compile
  def evict(t):
      cache.popitem()
      return t + 10

  cache = {"old": torch.ones(2), "new": torch.ones(2)}
  first = evict(torch.ones(2, device=DEVICE))
  second = evict(torch.ones(2, device=DEVICE))
expect:
  - len(cache) == 0
