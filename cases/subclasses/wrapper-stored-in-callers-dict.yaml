name: wrapper-stored-in-callers-dict
about: >-
  A wrapper that leaves the call only through a dict of the caller's is rebuilt like a returned one.
tags: [subclass, dict, side-effect]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def remember(cache, pair):
      cache["doubled"] = pair * 2

  cache = {}
  remember(cache, twin([1.0], [4.0]))
expect:
  - type(cache["doubled"]) is Twin and cache["doubled"].right.tolist() == [8]
