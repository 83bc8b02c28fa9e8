name: getattr-finds-class-attribute-of-new-subclass
about: >-
  `getattr` with a default finds a class attribute on a tensor that became a subclass in the call.
tags: [subclass, torch-function, fuzzed]
program: |
  import torch

  class Tagged(torch.Tensor):
      level = 3

  @torch.compile
  def level_of(x):
      return getattr(x.as_subclass(Tagged) * 2, "level", 1)

  level = level_of(torch.ones(2, device=DEVICE))
expect:
  - level == 3
