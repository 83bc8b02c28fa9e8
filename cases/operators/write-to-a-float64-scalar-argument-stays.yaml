about: >-
  A float64 tensor without dimensions is written in place like any other.
tags: [operator, dtype, fuzzed]
program: |
  import torch

  @torch.compile
  def advance(clock):
      clock.add_(1)

  clock = torch.tensor(1.0, dtype=torch.float64)
  advance(clock)
