about: >-
  A clone of what a custom operator has just written is not the argument itself.
tags: [operator, identity, inductor, fuzzed]
needs: [torch>=2.4]
program: |
  import torch

  @torch.library.custom_op("case::bump", mutates_args=["x"])
  def bump(x: torch.Tensor) -> None:
      x.add_(1)

  @torch.compile
  def f(x):
      bump(x)
      return x.clone()

  x = torch.ones(2)
  result = f(x)
