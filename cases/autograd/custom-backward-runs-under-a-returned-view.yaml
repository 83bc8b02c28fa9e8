name: custom-backward-runs-under-a-returned-view
about: >-
  A view of what a custom Function returned unchanged still leads through that Function's backward.
tags: [autograd, custom-function, view, fuzzed]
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
      return Reverse.apply(x).unsqueeze(0)

  x = torch.ones(2, requires_grad=True, device=DEVICE)
  step(x).sum().backward()
expect:
  - x.grad.tolist() == [-1, -1]
