name: new-parameter-of-written-argument-is-a-parameter
about: >-
  A Parameter that is made from an argument stays one when the call then writes to that argument.
tags: [parameter, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def promote(x):
      weight = torch.nn.Parameter(x)
      x.add_(1)
      return weight

  out = promote(torch.ones(2, device=DEVICE))
expect:
  - isinstance(out, torch.nn.Parameter)
