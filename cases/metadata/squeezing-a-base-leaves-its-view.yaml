name: squeezing-a-base-leaves-its-view
about: >-
  Squeezing a tensor in place does not change the shape of a view that was taken earlier.
tags: [metadata, view]
program: |
  import torch

  @torch.compile
  def drop_axis(t):
      view = t[:, :2]
      t.squeeze_(0)
      return view * 2

  row = torch.ones(1, 3, device=DEVICE)
  out = drop_axis(row)
expect:
  - row.shape == (3,) and out.shape == (1, 2)
