name: shape-mismatch-is-caught-in-call
about: >-
  A handler inside the compiled function catches the error from adding tensors that do not
  broadcast.
tags: [exception, shape]
program: |
  import torch

  @torch.compile
  def combine(a, b):
      try:
          return a + b
      except RuntimeError:
          return a + b.sum()

  out = combine(torch.ones(2, device=DEVICE), torch.ones(3, device=DEVICE))
expect:
  - out.tolist() == [4, 4]
