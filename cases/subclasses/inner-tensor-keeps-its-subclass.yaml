name: inner-tensor-keeps-its-subclass
about: >-
  A wrapper that the call builds around a `__torch_function__` subclass gives results whose inner
  tensors have that subclass.
tags: [subclass, type, fuzzed]
include: [../prelude/sleeve.py]
program: |
  import torch

  class Tagged(torch.Tensor):
      pass

  @torch.compile
  def wrap_and_double(t):
      return Sleeve(t) * 2

  out = wrap_and_double(torch.ones(2, device=DEVICE).as_subclass(Tagged))
expect:
  - type(out.payload) is Tagged
