name: new-list-shared-by-two-results
about: >-
  A list that two returned dicts both hold is one list.
tags: [identity, list]
program: |
  import torch

  @torch.compile
  def share(t):
      items = [t + 1]
      return {"items": items}, {"items": items}

  left, right = share(torch.ones(2, device=DEVICE))
  left["items"].append(None)
expect:
  - len(right["items"]) == 2
