name: detached-wrapper-on-device-has-its-own-shape
about: >-
  Reshaping a detached wrapper in place leaves the inner tensors of the original alone.
tags: [device, subclass, shape, fuzzed]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def detach(t):
      return t.detach()

  pair = twin([1.0, 2.0], [3.0, 4.0])
  detached = detach(pair)
  detached.unsqueeze_(0)
expect:
  - pair.left.shape == (2,)
