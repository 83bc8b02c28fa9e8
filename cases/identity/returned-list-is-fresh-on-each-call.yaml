name: returned-list-is-fresh-on-each-call
about: >-
  A list of constants that a call returns is a new list each time.
tags: [identity, list, constant]
program: |
  import torch

  @torch.compile
  def with_axes(t):
      return t + 1, [0, 1]

  _, first = with_axes(torch.ones(2, device=DEVICE))
  first.append(2)
  _, second = with_axes(torch.ones(2, device=DEVICE))
expect:
  - second == [0, 1]
