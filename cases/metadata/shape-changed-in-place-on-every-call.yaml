name: shape-changed-in-place-on-every-call
about: >-
  A function that adds an axis in place adds one more on each call with the same tensor.
tags: [metadata, guard]
program: |
  import torch

  @torch.compile
  def add_axis(t):
      t.unsqueeze_(0)
      return t + 1

  values = torch.ones(2, device=DEVICE)
  first = add_axis(values)
  second = add_axis(values)
expect:
  - values.shape == second.shape == (1, 1, 2)
