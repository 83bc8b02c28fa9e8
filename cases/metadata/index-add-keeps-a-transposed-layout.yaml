name: index-add-keeps-a-transposed-layout
about: >-
  `index_add_` leaves the strides of an intermediate result as they are.
tags: [stride, mutation, index, fuzzed]
program: |
  import torch

  @torch.compile
  def step(x):
      doubled = x * 2
      return doubled.index_add_(0, torch.tensor([0], device=DEVICE), x[:1])

  out = step(torch.ones(4, 3, device=DEVICE).t())
expect:
  - out.stride() == (1, 3)
