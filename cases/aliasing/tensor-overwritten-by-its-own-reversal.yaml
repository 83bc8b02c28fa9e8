name: tensor-overwritten-by-its-own-reversal
about: >-
  A tensor that is overwritten with a function of its own reversal reads every element before any is
  written.
tags: [mutation, order]
program: |
  import torch

  @torch.compile
  def mirror(t):
      t.copy_(t.flip(0) + 1)

  values = torch.arange(4.0, device=DEVICE)
  mirror(values)
expect:
  - values.tolist() == [4, 3, 2, 1]
