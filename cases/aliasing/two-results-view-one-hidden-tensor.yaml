name: two-results-view-one-hidden-tensor
about: >-
  Two overlapping slices of a tensor that is not itself returned still overlap.
tags: [view, alias]
program: |
  import torch

  @torch.compile
  def windows(t):
      hidden = t * 2
      return hidden[:2], hidden[1:]

  head, tail = windows(torch.ones(3, device=DEVICE))
  head.zero_()
expect:
  - tail.tolist() == [0, 2]
