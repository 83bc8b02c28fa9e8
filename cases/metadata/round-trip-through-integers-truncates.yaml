name: round-trip-through-integers-truncates
about: >-
  A cast to integers and back is not a no-op.
tags: [dtype]
program: |
  import torch

  @torch.compile
  def whole_part(t):
      return t.to(torch.int32).to(torch.float32)

  out = whole_part(torch.tensor([1.75, -1.75], device=DEVICE))
expect:
  - out.tolist() == [1, -1]
