name: size-one-broadcasts-after-dynamic-call
about: >-
  Code compiled for two equal lengths broadcasts when one of them is later 1.
tags: [guard, dynamic, shape]
program: |
  import torch

  @torch.compile(dynamic=True)
  def add(a, b):
      return a + b

  first = add(torch.ones(3, device=DEVICE), torch.ones(3, device=DEVICE))
  second = add(torch.arange(3.0, device=DEVICE), torch.full((1,), 5.0, device=DEVICE))
expect:
  - second.tolist() == [5, 6, 7]
