name: argument-is-no-longer-the-global-tensor
about: >-
  A call whose argument is another tensor does not reuse what was compiled when the argument was
  the global that it writes to.
tags: [identity, guard, mutation, fuzzed]
program: |
  import torch

  total = torch.ones(2, device=DEVICE)

  @torch.compile
  def step(x):
      total.add_(1)
      return x * 2

  first = step(total)
  second = step(torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [2, 2]
