name: returned-view-of-updated-cache
about: >-
  The filled part of a cache, returned after a write to it, is a view of the cache and not a copy.
tags: [view, alias, mutation]
program: |
  import torch

  @torch.compile
  def append(cache, position, entry):
      cache[position] = entry
      return cache[: position + 1]

  cache = torch.zeros(3, device=DEVICE)
  filled = append(cache, 1, torch.tensor(5.0, device=DEVICE))
  cache.add_(1)
expect:
  - filled.tolist() == [1, 6]
