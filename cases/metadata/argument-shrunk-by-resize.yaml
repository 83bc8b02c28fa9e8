name: argument-shrunk-by-resize
about: >-
  resize_ to fewer elements keeps the first ones, and the caller's tensor has the new shape.
tags: [metadata, resize]
program: |
  import torch

  @torch.compile
  def truncate(t):
      t.resize_(2)
      return t * 2

  values = torch.arange(4.0, device=DEVICE)
  out = truncate(values)
expect:
  - values.tolist() == [0, 1] and out.tolist() == [0, 2]
