name: constant-result-is-fresh-on-each-call
about: >-
  A tensor built from literals is new on each call, so a write to one call's result does not show in
  the next.
tags: [identity, constant]
program: |
  import torch

  @torch.compile
  def initial_state(t):
      return torch.tensor([1.0, 2.0], device=DEVICE), t + 1

  first, _ = initial_state(torch.ones(2, device=DEVICE))
  first.mul_(50)
  second, _ = initial_state(torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [1, 2]
