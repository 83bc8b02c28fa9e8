name: default-argument-changed-between-calls
about: >-
  A helper's default value is read on each call, so replacing __defaults__ takes effect.
tags: [guard, function]
program: |
  import torch

  def pad(t, amount=1):
      return t + amount

  @torch.compile
  def run(t):
      return pad(t)

  first = run(torch.zeros(2, device=DEVICE))
  pad.__defaults__ = (6,)
  second = run(torch.zeros(2, device=DEVICE))
expect:
  - second.tolist() == [6, 6]
