name: in-place-result-keeps-narrow-dtype
about: >-
  An in-place operator with a wider operand keeps the target's dtype, and wraps as that dtype does.
tags: [dtype, mutation]
program: |
  import torch

  @torch.compile
  def accumulate(total, step):
      total.add_(step)
      return total // 2

  total = torch.tensor([100, 1], dtype=torch.int8, device=DEVICE)
  out = accumulate(total, torch.tensor([100, 1], device=DEVICE))
expect:
  - out.dtype == torch.int8 and out.tolist() == [-28, 1]
