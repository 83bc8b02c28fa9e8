name: wrapper-on-device-is-transposed-in-place
about: >-
  Transposing a wrapper in place transposes its inner tensors on the device too.
tags: [device, subclass, shape, fuzzed]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def double(t):
      return t * 2

  pair = twin([[1.0, 2.0]], [[3.0, 4.0]])
  pair.transpose_(0, 1)
  out = double(pair)
expect:
  - pair.left.shape == (2, 1)
