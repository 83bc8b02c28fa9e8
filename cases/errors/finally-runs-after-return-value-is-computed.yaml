name: finally-runs-after-return-value-is-computed
about: >-
  A finally block runs after the return value has been computed, and its write is kept.
tags: [exception, order, mutation]
program: |
  import torch

  @torch.compile
  def read_and_reset(t):
      try:
          return t * 2
      finally:
          t.zero_()

  values = torch.ones(2, device=DEVICE)
  out = read_and_reset(values)
expect:
  - out.tolist() == [2, 2] and values.tolist() == [0, 0]
