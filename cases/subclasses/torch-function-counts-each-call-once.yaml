name: torch-function-counts-each-call-once
about: >-
  A __torch_function__ that logs the products it sees logs one entry for each product in each call.
tags: [subclass, torch-function, side-effect]
program: |
  import torch

  products = []

  class Logged(torch.Tensor):
      @classmethod
      def __torch_function__(cls, func, types, args=(), kwargs=None):
          if func is torch.mul:
              products.append("mul")
          return super().__torch_function__(func, types, args, kwargs or {})

  @torch.compile
  def double(t):
      return torch.mul(t, 2)

  item = torch.ones(2, device=DEVICE).as_subclass(Logged)
  first = double(item)
  second = double(item)
expect:
  - products == ["mul", "mul"]
