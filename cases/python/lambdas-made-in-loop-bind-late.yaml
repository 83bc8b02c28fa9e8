name: lambdas-made-in-loop-bind-late
about: >-
  Lambdas made in a loop all see the loop variable's last value.
tags: [closure, loop]
program: |
  import torch

  @torch.compile
  def apply_all(t):
      steps = []
      for amount in (1, 10, 100):
          steps.append(lambda value: value + amount)
      for step in steps:
          t = step(t)
      return t

  out = apply_all(torch.zeros(1, device=DEVICE))
expect:
  - out.tolist() == [300]
