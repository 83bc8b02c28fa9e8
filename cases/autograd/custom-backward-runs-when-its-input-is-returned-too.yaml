name: custom-backward-runs-when-its-input-is-returned-too
about: >-
  The result of a custom Function that returns its input keeps its own backward when that input is
  returned beside it.
tags: [autograd, fuzzed]
program: |
  import torch

  class Reverse(torch.autograd.Function):
      @staticmethod
      def forward(ctx, value):
          return value

      @staticmethod
      def backward(ctx, grad):
          return -grad

  @torch.compile
  def step(x):
      hidden = 2 * x
      return Reverse.apply(hidden), hidden

  x = torch.ones(2, requires_grad=True, device=DEVICE)
  flipped, plain = step(x)
  flipped.sum().backward()
expect:
  - x.grad.tolist() == [-2, -2]
