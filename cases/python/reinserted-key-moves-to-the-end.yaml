name: reinserted-key-moves-to-the-end
about: >-
  A key that is popped and stored again comes last, while one that is only overwritten keeps its
  place.
tags: [dict, order, side-effect]
program: |
  import torch

  @torch.compile
  def touch(cache):
      cache["a"] = cache.pop("a") + 1
      cache["b"] = cache["b"] + 1

  cache = {name: torch.zeros(1, device=DEVICE) for name in "abc"}
  touch(cache)
expect:
  - list(cache) == ["b", "c", "a"]
