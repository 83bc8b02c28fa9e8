name: custom-function-marks-argument-dirty
about: >-
  A Function that writes to its argument and marks it dirty returns that tensor, with the custom
  backward in its history.
tags: [autograd, custom-function, mutation]
program: |
  import torch

  class Bump(torch.autograd.Function):
      @staticmethod
      def forward(ctx, t):
          ctx.mark_dirty(t)
          return t.add_(1)

      @staticmethod
      def backward(ctx, grad):
          return grad * 7

  @torch.compile
  def loss_of(w):
      hidden = w * 1
      Bump.apply(hidden)
      return hidden.sum()

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  loss_of(w).backward()
expect:
  - w.grad.tolist() == [7, 7]
