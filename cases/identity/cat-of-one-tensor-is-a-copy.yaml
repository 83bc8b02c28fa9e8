name: cat-of-one-tensor-is-a-copy
about: >-
  Concatenating a single tensor copies it.
tags: [identity, alias]
program: |
  import torch

  @torch.compile
  def gather(parts):
      return torch.cat(parts)

  part = torch.ones(2, device=DEVICE)
  whole = gather([part])
  whole.zero_()
expect:
  - part.tolist() == [1, 1]
