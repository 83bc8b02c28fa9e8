name: indexing-by-tensor-copies
about: >-
  Rows picked by an index tensor are a copy, so writing to them leaves the table alone.
tags: [index, mutation]
program: |
  import torch

  @torch.compile
  def pick(table, rows):
      return table[rows].add_(100)

  table = torch.arange(3.0, device=DEVICE)
  out = pick(table, torch.tensor([0, 1], device=DEVICE))
expect:
  - table.tolist() == [0, 1, 2] and out.tolist() == [100, 101]
