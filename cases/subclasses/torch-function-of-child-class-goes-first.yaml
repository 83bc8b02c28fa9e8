name: torch-function-of-child-class-goes-first
about: >-
  When a class and its child meet in one operator, the result has the child's class, on whichever
  side it stands.
tags: [subclass, torch-function, type]
program: |
  import torch

  class Unit(torch.Tensor):
      pass

  class Metres(Unit):
      pass

  @torch.compile
  def add(a, b):
      return a + b, b + a

  one, other = add(torch.ones(2, device=DEVICE).as_subclass(Unit), torch.ones(2, device=DEVICE).as_subclass(Metres))
expect:
  - type(one) is Metres and type(other) is Metres
