name: integer-metadata-stays-an-int-under-dynamic
about: >-
  With dynamic shapes, the integer in a wrapper's metadata comes out of a hooked module as a Python
  int.
tags: [subclass, metadata, dynamic, hook, fuzzed]
program: |
  import torch

  from torch.utils._pytree import tree_map_only

  class Blocked(torch.Tensor):
      def __new__(cls, body, block):
          return torch.Tensor._make_wrapper_subclass(cls, body.shape, dtype=body.dtype, device=body.device)

      def __init__(self, body, block):
          self.body, self.block = body, block

      def __tensor_flatten__(self):
          return ["body"], self.block

      @staticmethod
      def __tensor_unflatten__(parts, block, size, stride):
          return Blocked(parts["body"], block)

      @classmethod
      def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
          result = func(*tree_map_only(cls, lambda t: t.body, args), **(kwargs or {}))
          return tree_map_only(torch.Tensor, lambda t: cls(t, args[0].block), result)

  class Holder(torch.nn.Module):
      def __init__(self):
          super().__init__()
          self.weight = torch.nn.Parameter(Blocked(torch.ones(2, device=DEVICE), 4))

      def forward(self):
          return self.weight

  holder = Holder()
  holder.register_full_backward_hook(lambda module, grad_input, grad_output: None)
  out = torch.compile(lambda: holder(), dynamic=True)()
expect:
  - type(out.block) is int
