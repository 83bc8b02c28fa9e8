name: reductions-over-no-elements
about: >-
  Summing over an empty dimension gives zeros, and over the other dimension an empty result.
tags: [shape, empty]
program: |
  import torch

  @torch.compile
  def totals(t):
      return t.sum(0), t.sum(1)

  columns, rows = totals(torch.ones(0, 3, device=DEVICE))
expect:
  - columns.tolist() == [0, 0, 0] and rows.shape == (0,)
