name: custom-function-that-returns-its-input-gives-a-view
about: >-
  A custom Function whose forward returns its input gives another tensor, also when gradients are
  off.
tags: [identity, autograd, function, fuzzed]
program: |
  import torch

  class Through(torch.autograd.Function):
      @staticmethod
      def forward(ctx, value):
          return value

  @torch.compile
  def apply(t):
      with torch.no_grad():
          return Through.apply(t)

  source = torch.ones(2, device=DEVICE)
  out = apply(source)
expect:
  - out is not source
