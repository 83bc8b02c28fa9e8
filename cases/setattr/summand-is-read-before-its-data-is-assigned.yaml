name: summand-is-read-before-its-data-is-assigned
about: >-
  A tensor that is read, and afterwards given other data, was read with its old values.
tags: [setattr, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def exchange(total):
      summand = 2 * gain
      total.data.add_(summand)
      gain.data = total * 2

  total = torch.ones(4, device=DEVICE)
  gain = torch.ones(4, device=DEVICE)
  exchange(total)
expect:
  - total.tolist() == [3, 3, 3, 3]
  - gain.tolist() == [6, 6, 6, 6]
