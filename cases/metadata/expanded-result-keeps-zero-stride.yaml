name: expanded-result-keeps-zero-stride
about: >-
  An expanded result is not filled out, so its rows share memory.
tags: [stride, view]
program: |
  import torch

  @torch.compile
  def tile(t):
      return (t + 1).expand(3, 2)

  out = tile(torch.ones(2, device=DEVICE))
expect:
  - out.stride() == (0, 1)
