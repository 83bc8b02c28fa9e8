name: scatter-into-written-slice-keeps-its-stride
about: >-
  `select_scatter` lays its result out like its input, also when the call has written to that input.
tags: [stride, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def patch(x, value):
      x.add_(1)
      return torch.select_scatter(x, value, 0, 1)

  out = patch(torch.ones(6, device=DEVICE)[::2], torch.tensor(5.0, device=DEVICE))
expect:
  - out.stride() == (2,)
