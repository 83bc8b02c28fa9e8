name: custom-forward-stores-an-untracked-tensor
about: >-
  A tensor that a custom Function's forward computes and stores has no history.
tags: [autograd, function, side-effect, fuzzed]
program: |
  import torch

  class Logged(torch.autograd.Function):
      @staticmethod
      def forward(ctx, value):
          history.append(value + 1)
          ctx.save_for_backward(value)
          return value

      @staticmethod
      def backward(ctx, grad):
          return None

  @torch.compile
  def log(t):
      Logged.apply(t)

  history = []
  log(torch.ones(2, requires_grad=True, device=DEVICE))
expect:
  - not history[0].requires_grad
