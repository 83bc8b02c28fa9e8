name: branch-on-size-after-it-became-dynamic
about: >-
  A branch on a length is decided for each call, also after the compiler has generalised that
  length.
tags: [guard, dynamic]
program: |
  import torch

  @torch.compile
  def reduce(t):
      return t.sum() if t.shape[0] % 2 == 0 else -t.sum()

  outs = [reduce(torch.ones(n, device=DEVICE)).item() for n in (2, 4, 5, 6)]
expect:
  - outs == [2, 4, -5, 6]
