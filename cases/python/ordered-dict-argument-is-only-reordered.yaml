name: ordered-dict-argument-is-only-reordered
about: >-
  `move_to_end` reaches the caller's OrderedDict, also when it is the only change.
tags: [dict, side-effect, fuzzed]
program: |
  import collections
  import torch

  @torch.compile
  def touch(items):
      oldest = next(iter(items.values())) + 1
      items.move_to_end("a")

  cache = collections.OrderedDict(a=torch.ones(2, device=DEVICE), b=torch.ones(2, device=DEVICE))
  touch(cache)
expect:
  - list(cache) == ["b", "a"]
