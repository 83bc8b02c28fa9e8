name: view-after-tensor-without-a-base
about: >-
  A branch on `_base` is decided again when a view follows a tensor that owns its memory.
tags: [guard, view, fuzzed]
program: |
  import torch

  @torch.compile
  def step(x):
      return x + 2 if x._base is None else x * 1

  first = step(torch.ones(3, device=DEVICE))
  second = step(torch.ones(6, device=DEVICE)[3:])
expect:
  - second.tolist() == [1, 1, 1]
