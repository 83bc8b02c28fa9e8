name: global-function-rebound-between-calls
about: >-
  A helper that is redefined between two calls is looked up again.
tags: [guard, global, function]
program: |
  import torch

  def activation(t):
      return t + 1

  @torch.compile
  def run(t):
      return activation(t) * 2

  first = run(torch.ones(2, device=DEVICE))
  activation = lambda t: t - 5
  second = run(torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [-8, -8]
