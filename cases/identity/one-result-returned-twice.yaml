name: one-result-returned-twice
about: >-
  A tensor that is returned in two positions is one object in both.
tags: [identity, autograd]
program: |
  import torch

  @torch.compile
  def twice(w):
      result = w * 2
      return result, result

  first, second = twice(torch.ones(2, device=DEVICE, requires_grad=True))
expect:
  - first is second
