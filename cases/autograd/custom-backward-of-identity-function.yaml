name: custom-backward-of-identity-function
about: >-
  A Function whose forward only returns a view still reverses and scales the gradient in backward.
tags: [autograd, custom-function]
program: |
  import torch

  class Reverse(torch.autograd.Function):
      @staticmethod
      def forward(ctx, t, strength):
          ctx.strength = strength
          return t.view_as(t)

      @staticmethod
      def backward(ctx, grad):
          return grad * -ctx.strength, None

  @torch.compile
  def loss_of(w):
      return (Reverse.apply(w, 4) * 2).sum()

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  loss_of(w).backward()
expect:
  - w.grad.tolist() == [-8, -8]
