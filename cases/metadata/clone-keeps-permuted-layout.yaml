name: clone-keeps-permuted-layout
about: >-
  A clone keeps the memory order of a permuted tensor, unless it is told to be contiguous.
tags: [stride]
program: |
  import torch

  @torch.compile
  def copies(t):
      return t.clone(), t.clone(memory_format=torch.contiguous_format)

  kept, packed = copies(torch.ones(2, 3, 4, device=DEVICE).permute(2, 0, 1))
expect:
  - kept.stride() == (1, 12, 4) and packed.stride() == (6, 3, 1)
