name: cast-to-own-dtype-is-the-same-tensor
about: >-
  A cast to the dtype that a tensor already has returns that tensor, unless a copy is asked for.
tags: [identity, dtype]
program: |
  import torch

  @torch.compile
  def cast(t):
      return t.to(torch.float32), t.to(torch.float32, copy=True)

  values = torch.ones(2, device=DEVICE)
  same, copied = cast(values)
expect:
  - same is values and copied is not values
