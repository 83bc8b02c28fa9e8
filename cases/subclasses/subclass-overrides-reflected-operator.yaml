name: subclass-overrides-reflected-operator
about: >-
  A subclass's __radd__ is tried before the plain left operand's __add__.
tags: [subclass, dunder]
program: |
  import torch

  class Absorbing(torch.Tensor):
      def __radd__(self, other):
          return other * 100

  @torch.compile
  def add(plain, special):
      return plain + special

  out = add(torch.ones(2, device=DEVICE), torch.ones(2, device=DEVICE).as_subclass(Absorbing))
expect:
  - out.tolist() == [100, 100]
