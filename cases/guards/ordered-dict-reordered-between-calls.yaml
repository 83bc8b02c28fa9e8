name: ordered-dict-reordered-between-calls
about: >-
  Storing under a key that an OrderedDict already has keeps the order that the caller gave it
  since the last call.
tags: [dict, guard, side-effect, fuzzed]
program: |
  import collections
  import torch

  @torch.compile
  def refresh(t):
      cache["new"] = t * 3

  t = torch.ones(2, device=DEVICE)
  cache = collections.OrderedDict(old=t)
  refresh(t)
  refresh(t)
  cache.move_to_end("old")
  refresh(t)
expect:
  - list(cache) == ["new", "old"]
