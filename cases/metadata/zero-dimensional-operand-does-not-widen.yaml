name: zero-dimensional-operand-does-not-widen
about: >-
  A float64 tensor without dimensions leaves a float32 vector float32, while one with a dimension
  widens it.
tags: [dtype, promotion]
program: |
  import torch

  @torch.compile
  def scale(t, factor):
      return t * factor, t * factor.reshape(1)

  narrow, wide = scale(torch.ones(2, device=DEVICE), torch.tensor(2.0, dtype=torch.float64, device=DEVICE))
expect:
  - narrow.dtype == torch.float32 and wide.dtype == torch.float64
