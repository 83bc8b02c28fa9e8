name: contiguous-copies-only-when-it-must
about: >-
  contiguous returns a contiguous argument itself, and a copy of a transposed one.
tags: [identity, stride, guard]
program: |
  import torch

  @torch.compile
  def pack(t):
      return t.contiguous(), t + 1

  grid = torch.arange(4.0, device=DEVICE).reshape(2, 2)
  same, _ = pack(grid)
  copied, _ = pack(grid.t())
expect:
  - same is grid and copied.is_contiguous() and copied.tolist() == [[0, 2], [1, 3]]
