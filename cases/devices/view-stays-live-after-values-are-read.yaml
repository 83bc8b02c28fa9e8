name: view-stays-live-after-values-are-read
about: >-
  Reading a value forces pending work to run, and a view taken before that still follows its base
  afterwards.
tags: [device, view, mutation]
program: |
  import torch

  @torch.compile
  def bump(t):
      t.add_(1)

  base = torch.zeros(2, 2, device=DEVICE)
  row = base[0]
  bump(base)
  midway = row.sum().item()
  bump(base)
expect:
  - midway == 2 and row.tolist() == [2, 2]
