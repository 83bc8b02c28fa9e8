name: callers-iterator-advances
about: >-
  Each call takes the next item of the caller's iterator, and leaves the rest.
tags: [iterator, side-effect]
program: |
  import torch

  @torch.compile
  def take(rates, t):
      return t * next(rates)

  rates = iter([2, 3, 4])
  first = take(rates, torch.ones(1, device=DEVICE))
  second = take(rates, torch.ones(1, device=DEVICE))
  rest = list(rates)
expect:
  - second.tolist() == [3] and rest == [4]
