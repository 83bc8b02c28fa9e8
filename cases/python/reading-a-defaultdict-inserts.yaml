name: reading-a-defaultdict-inserts
about: >-
  Reading a missing key of a defaultdict stores the default.
tags: [dict, side-effect]
program: |
  import collections
  import torch

  @torch.compile
  def count(groups, t):
      return t + len(groups["unseen"])

  groups = collections.defaultdict(list)
  out = count(groups, torch.ones(2, device=DEVICE))
expect:
  - list(groups) == ["unseen"]
