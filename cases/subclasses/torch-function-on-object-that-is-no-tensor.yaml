name: torch-function-on-object-that-is-no-tensor
about: >-
  An ordinary object with __torch_function__ takes over a torch function that it is passed to.
tags: [torch-function, object]
program: |
  import torch

  class Diagonal:
      def __init__(self, value):
          self.value = value

      @classmethod
      def __torch_function__(cls, func, types, args=(), kwargs=None):
          return args[0] * args[1].value

  @torch.compile
  def project(t, matrix):
      return torch.matmul(t, matrix) + 1

  out = project(torch.ones(2, device=DEVICE), Diagonal(4))
expect:
  - out.tolist() == [5, 5]
