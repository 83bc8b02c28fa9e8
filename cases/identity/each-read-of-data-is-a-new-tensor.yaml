name: each-read-of-data-is-a-new-tensor
about: >-
  Two reads of `.data` give two objects on the same memory.
tags: [identity, fuzzed]
program: |
  import torch

  @torch.compile
  def twice(x):
      return x.data, x.data, x * 2

  first, second, doubled = twice(torch.ones(2, device=DEVICE))
expect:
  - first is not second
