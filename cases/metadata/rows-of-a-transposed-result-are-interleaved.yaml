name: rows-of-a-transposed-result-are-interleaved
about: >-
  A pointwise result keeps the layout of its transposed operand, so its rows lie interleaved in one
  storage.
tags: [metadata, view, alias, fuzzed]
program: |
  import torch

  @torch.compile
  def rows(t):
      upper, lower = t * 2
      return upper, lower

  upper, lower = rows(torch.ones(2, 2, device=DEVICE).t())
expect:
  - lower.storage_offset() == 1
