name: sibling-subclass-on-second-call
about: >-
  Two subclasses with no behaviour of their own each get their own class back.
tags: [subclass, guard, type]
program: |
  import torch

  class Image(torch.Tensor):
      pass

  class Mask(torch.Tensor):
      pass

  @torch.compile
  def invert(t):
      return 1 - t

  image = invert(torch.ones(2, device=DEVICE).as_subclass(Image))
  mask = invert(torch.ones(2, device=DEVICE).as_subclass(Mask))
expect:
  - type(image) is Image and type(mask) is Mask
