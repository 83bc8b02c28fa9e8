name: impossible-view-is-refused
about: >-
  view raises on a transposed tensor, although a contiguous one of that shape passed before.
tags: [exception, view, stride]
raises: RuntimeError
program: |
  import torch

  @torch.compile
  def flatten(t):
      return t.view(-1) + 1

  grid = torch.ones(2, 2, device=DEVICE)
  first = flatten(grid)
  second = flatten(grid.t())
expect:
  - first.shape == (4,)
