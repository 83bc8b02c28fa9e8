name: written-strided-argument-is-squeezed
about: >-
  A write to every other row stays in those rows when the argument is then squeezed in place.
tags: [metadata, stride, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def step(rows):
      rows *= 3
      rows.squeeze_()

  table = torch.ones(4, 2, device=DEVICE)
  step(table[::2])
expect:
  - table[:, 0].tolist() == [3, 1, 3, 1]
