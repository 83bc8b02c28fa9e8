name: in-place-chain-returns-its-argument
about: >-
  A chain of in-place operators returns the tensor that it began with.
tags: [identity, mutation]
program: |
  import torch

  @torch.compile
  def standardise(t):
      return t.sub_(1).div_(2)

  values = torch.tensor([3.0, 5.0], device=DEVICE)
  out = standardise(values)
expect:
  - out is values and values.tolist() == [1, 2]
