name: autocast-entered-between-calls
about: >-
  The same function multiplies in bfloat16 inside the caller's autocast block and in float32 outside
  it.
tags: [guard, autocast, dtype]
program: |
  import torch

  @torch.compile
  def square(t):
      return t @ t

  grid = torch.ones(2, 2)
  full = square(grid)
  with torch.autocast("cpu", dtype=torch.bfloat16):
      half = square(grid)
expect:
  - full.dtype == torch.float32 and half.dtype == torch.bfloat16
