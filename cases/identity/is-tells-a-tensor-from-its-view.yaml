name: is-tells-a-tensor-from-its-view
about: >-
  A test of whether two tensor arguments are one object is true for the same tensor and false for a
  view of it.
tags: [identity, guard, view]
program: |
  import torch

  @torch.compile
  def attend(query, key):
      return query + 1 if query is key else query - key

  tokens = torch.ones(2, device=DEVICE)
  own = attend(tokens, tokens)
  cross = attend(tokens, tokens.view(2))
expect:
  - own.tolist() == [2, 2] and cross.tolist() == [0, 0]
