name: attribute-set-on-fresh-result
about: >-
  An attribute set on a tensor that the call creates is still on it when it is returned.
tags: [tensor, setattr]
program: |
  import torch

  @torch.compile
  def label(t):
      result = t + 1
      result.unit = "volt"
      return result

  out = label(torch.ones(2, device=DEVICE))
expect:
  - out.unit == "volt"
