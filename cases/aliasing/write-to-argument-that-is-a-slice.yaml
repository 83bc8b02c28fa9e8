name: write-to-argument-that-is-a-slice
about: >-
  A write to an argument that is the middle of a larger tensor changes that part of the larger
  tensor only.
tags: [view, mutation]
program: |
  import torch

  @torch.compile
  def clear(window):
      window.zero_()

  line = torch.ones(5, device=DEVICE)
  clear(line[1:3])
expect:
  - line.tolist() == [1, 0, 0, 1, 1]
