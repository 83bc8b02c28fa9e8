name: row-of-strided-alias-keeps-its-offset
about: >-
  A row of a written argument starts at the right place when another argument is the base of that
  one.
tags: [alias, view, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def step(whole, even_rows):
      crossed = whole.t()
      first, second = even_rows
      first.add_(1)
      return second

  whole = torch.arange(8.0, device=DEVICE).reshape(4, 2).clone()
  out = step(whole, whole[::2])
expect:
  - out.tolist() == [4, 5]
