name: subclass-made-under-no-grad-is-a-leaf
about: >-
  `as_subclass` under `no_grad` gives a leaf, also of a tensor that requires a gradient.
tags: [subclass, autograd, fuzzed]
program: |
  import torch

  class Tagged(torch.Tensor):
      pass

  @torch.compile
  def tag(x):
      with torch.no_grad():
          return x.as_subclass(Tagged)

  out = tag(torch.ones(2, requires_grad=True, device=DEVICE))
expect:
  - out.is_leaf
