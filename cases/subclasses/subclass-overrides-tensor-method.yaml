name: subclass-overrides-tensor-method
about: >-
  A method that a subclass defines in Python hides the tensor method of that name.
tags: [subclass, method]
program: |
  import torch

  class Positive(torch.Tensor):
      def neg(self):
          return self * 0

  @torch.compile
  def flip(t):
      return t.neg() + 1

  out = flip(torch.full((2,), 5.0, device=DEVICE).as_subclass(Positive))
expect:
  - out.tolist() == [1, 1]
