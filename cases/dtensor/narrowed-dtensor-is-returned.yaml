name: narrowed-dtensor-is-returned
about: >-
  A compiled function may return a narrowed view of a DTensor argument.
tags: [dtensor, view, fuzzed]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def middle_column(t):
      return t.narrow(1, 1, 1)

  grid = distribute_tensor(torch.arange(6.0, device=DEVICE).reshape(2, 3), mesh, [Shard(0)])
  column = middle_column(grid)
expect:
  - column.to_local().tolist() == [[1 + 3 * rank]]
