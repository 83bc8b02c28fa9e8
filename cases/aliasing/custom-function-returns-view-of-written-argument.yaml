name: custom-function-returns-view-of-written-argument
about: >-
  A custom Function that returns its input gives a view of the caller's tensor, also when the call
  has written to that tensor.
tags: [alias, autograd, mutation, fuzzed]
program: |
  import torch

  class Identity(torch.autograd.Function):
      @staticmethod
      def forward(ctx, value):
          return value

      @staticmethod
      def backward(ctx, grad):
          return grad

  @torch.compile
  def step(weight):
      with torch.no_grad():
          weight.add_(1)
      return Identity.apply(weight)

  weight = torch.ones(2, requires_grad=True, device=DEVICE)
  out = step(weight)
expect:
  - out._base is weight
