name: bad-index-in-data-is-caught-in-call
about: >-
  An index that is out of range only on the second call raises inside the try block, and its handler
  runs.
tags: [exception, index]
program: |
  import torch

  @torch.compile
  def lookup(table, rows):
      try:
          return table[rows]
      except IndexError:
          return table[:1] * 0

  table = torch.tensor([4.0, 5.0])
  found = lookup(table, torch.tensor([1]))
  missing = lookup(table, torch.tensor([9]))
expect:
  - found.tolist() == [5] and missing.tolist() == [0]
