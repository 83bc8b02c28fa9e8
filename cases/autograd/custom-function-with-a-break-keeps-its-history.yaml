name: custom-function-with-a-break-keeps-its-history
about: >-
  The result of a custom Function whose forward breaks the graph requires a gradient, also when its
  input comes from one that passes no gradient back.
tags: [autograd, custom-function, graph-break, fuzzed]
program: |
  import torch

  class Stop(torch.autograd.Function):
      @staticmethod
      def forward(ctx, value):
          return value

      @staticmethod
      def backward(ctx, grad):
          return None

  class Pausing(torch.autograd.Function):
      @staticmethod
      def forward(ctx, value):
          torch._dynamo.graph_break()
          return value

  @torch.compile
  def step(x):
      return Pausing.apply(Stop.apply(x))

  out = step(Stop.apply(torch.ones(2, requires_grad=True, device=DEVICE)))
expect:
  - out.requires_grad
