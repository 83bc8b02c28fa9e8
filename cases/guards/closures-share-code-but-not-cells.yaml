name: closures-share-code-but-not-cells
about: >-
  Two closures made by one factory each use their own captured value.
tags: [guard, closure]
program: |
  import torch

  def scaler(factor):
      @torch.compile
      def scale(t):
          return t * factor

      return scale

  double, triple = scaler(2), scaler(3)
  outs = [run(torch.ones(1, device=DEVICE)).item() for run in (double, triple, double)]
expect:
  - outs == [2, 3, 2]
