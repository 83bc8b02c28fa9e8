name: second-row-of-wrapper-on-device
about: >-
  Unpacking a wrapper around a device tensor gives each row its own values.
tags: [device, subclass, view, fuzzed]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def second_row(t):
      _, row = t
      return row

  out = second_row(twin([[0.0], [1.0]], [[2.0], [3.0]]))
expect:
  - out.left.tolist() == [1] and out.right.tolist() == [3]
