name: input-marked-non-differentiable-comes-back-untracked
about: >-
  A custom Function that marks its own input as non-differentiable returns it without a history.
tags: [autograd, custom-function, fuzzed]
program: |
  import torch

  class WithSide(torch.autograd.Function):
      @staticmethod
      def forward(ctx, value):
          ctx.mark_non_differentiable(value)
          return value * 2, value

      @staticmethod
      def backward(ctx, grad, unused):
          return grad * 2

  @torch.compile
  def step(x):
      return WithSide.apply(x)

  main, aside = step(torch.ones(2, requires_grad=True, device=DEVICE))
expect:
  - main.requires_grad and not aside.requires_grad
