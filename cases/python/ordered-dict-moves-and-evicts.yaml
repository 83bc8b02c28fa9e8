name: ordered-dict-moves-and-evicts
about: >-
  move_to_end and popitem on the caller's OrderedDict evict the entry that was used least recently.
tags: [dict, order, side-effect]
program: |
  import collections
  import torch

  @torch.compile
  def use(cache, key):
      cache.move_to_end(key)
      return cache.popitem(last=False)[1] * 2

  cache = collections.OrderedDict(a=torch.ones(1, device=DEVICE), b=torch.full((1,), 4.0, device=DEVICE))
  evicted = use(cache, "a")
expect:
  - list(cache) == ["a"] and evicted.tolist() == [8]
