name: reshape-copies-only-when-it-must
about: >-
  reshape is a view of a contiguous argument and a copy of a transposed one, so a write to it
  reaches only the first.
tags: [view, mutation, guard]
program: |
  import torch

  @torch.compile
  def clear_flat(t):
      t.reshape(-1).zero_()
      return t + 1

  viewed, copied = torch.ones(2, 2, device=DEVICE), torch.ones(2, 2, device=DEVICE)
  first = clear_flat(viewed)
  second = clear_flat(copied.t())
expect:
  - viewed.sum().item() == 0 and copied.sum().item() == 4
