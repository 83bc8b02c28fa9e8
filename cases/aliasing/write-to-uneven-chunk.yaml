name: write-to-uneven-chunk
about: >-
  The pieces from chunk are views, the short last one too.
tags: [view, mutation]
program: |
  import torch

  @torch.compile
  def scale_parts(t):
      head, tail = t.chunk(2)
      head.mul_(2)
      tail.neg_()

  values = torch.arange(1.0, 6.0, device=DEVICE)
  scale_parts(values)
expect:
  - values.tolist() == [2, 4, 6, -4, -5]
