name: write-through-view-of-other-dtype
about: >-
  A write to the bits of a float tensor, through an integer view, changes its values.
tags: [view, mutation, dtype]
program: |
  import torch

  @torch.compile
  def double_by_exponent(t):
      t.view(torch.int32).add_(1 << 23)
      return t + 0

  values = torch.tensor([1.0, 3.0], device=DEVICE)
  out = double_by_exponent(values)
expect:
  - out.tolist() == values.tolist() == [2, 6]
