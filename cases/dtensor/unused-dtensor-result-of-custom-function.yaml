name: unused-dtensor-result-of-custom-function
about: >-
  Backward may start from one of a custom Function's two DTensor results and leave the other unused.
tags: [dtensor, autograd, fuzzed]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  class Fork(torch.autograd.Function):
      @staticmethod
      def forward(ctx, value):
          return value * 2, value * 3
      @staticmethod
      def backward(ctx, grad, unused_grad):
          return grad * 2

  @torch.compile
  def both_branches(t):
      return Fork.apply(t)

  w = distribute_tensor(torch.ones(2, device=DEVICE), mesh, [Replicate()]).requires_grad_()
  both_branches(w)[0].sum().backward()
expect:
  - w.grad.to_local().tolist() == [2, 2]
