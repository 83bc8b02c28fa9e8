name: as-strided-outside-a-written-row-is-untouched
about: >-
  `as_strided` with an offset addresses the storage, so a window before a written row keeps its
  values.
tags: [alias, view, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def step(row):
      window = row.as_strided((2,), (1,), 1)
      row.add_(1)
      return window * 5

  out = step(torch.ones(4, 3, device=DEVICE)[1])
expect:
  - out.tolist() == [5, 5]
