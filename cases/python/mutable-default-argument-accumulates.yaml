name: mutable-default-argument-accumulates
about: >-
  A list that is a helper's default value keeps its items from call to call.
tags: [function, list, side-effect]
program: |
  import torch

  def remember(t, history=[]):
      history.append(t)
      return sum(history)

  @torch.compile
  def run(t):
      return remember(t * 2)

  first = run(torch.ones(1, device=DEVICE))
  second = run(torch.ones(1, device=DEVICE))
expect:
  - second.tolist() == [4]
