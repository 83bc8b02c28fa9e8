name: sum-with-own-transpose
about: A result that is added to its own transpose is read in both orders.
tags: [view]
program: |
  import torch

  @torch.compile
  def symmetrize(t):
      doubled = t * 2
      return doubled + doubled.t()

  out = symmetrize(torch.arange(4.0, device=DEVICE).reshape(2, 2))
expect:
  - out.tolist() == [[0, 6], [6, 12]]
