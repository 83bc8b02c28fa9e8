name: list-extended-in-place-or-rebound
about: >-
  += extends the caller's list, and + makes a new list that the caller does not see.
tags: [list, side-effect, identity]
program: |
  import torch

  @torch.compile
  def grow(items, t):
      items += [t + 1]
      items = items + [t + 2]
      return items

  mine = []
  theirs = grow(mine, torch.zeros(1, device=DEVICE))
expect:
  - len(mine) == 1 and len(theirs) == 2 and theirs[0] is mine[0]
