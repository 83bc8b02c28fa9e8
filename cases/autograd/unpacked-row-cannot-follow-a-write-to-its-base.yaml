name: unpacked-row-cannot-follow-a-write-to-its-base
about: >-
  Unpacking a tensor is `unbind`, whose results refuse to be used in autograd after their base was
  written to.
tags: [autograd, view, exception, fuzzed]
program: |
  import torch

  @torch.compile
  def first_row(x):
      first, second = x
      return first

  x = torch.ones(2, 2, requires_grad=True, device=DEVICE)
  rows = [first_row(x)]
  with torch.no_grad():
      x.add_(1)
  try:
      rows.pop().sum()
      refused = False
  except RuntimeError:
      refused = True
expect:
  - refused
