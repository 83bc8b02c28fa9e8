name: torch-function-replaces-one-operator
about: >-
  A subclass that turns torch.sin into torch.cos gets the cosine, and leaves other operators alone.
tags: [subclass, torch-function]
program: |
  import torch

  class Shifted(torch.Tensor):
      @classmethod
      def __torch_function__(cls, func, types, args=(), kwargs=None):
          if func is torch.sin:
              func = torch.cos
          return super().__torch_function__(func, types, args, kwargs or {})

  @torch.compile
  def wave(t):
      return torch.sin(t) + 2

  out = wave(torch.zeros(2, device=DEVICE).as_subclass(Shifted))
expect:
  - type(out) is Shifted and out.tolist() == [3, 3]
