name: effect-before-graph-break-happens-once
about: >-
  An append that comes before a graph break in a nested call is not repeated when the compiler
  starts over.
tags: [list, side-effect, graph-break]
program: |
  import torch

  def inner(trail, t):
      trail.append("inner")
      torch._dynamo.graph_break()
      return t + 1

  @torch.compile
  def outer(trail, t):
      trail.append("outer")
      return inner(trail, t * 2) * 3

  trail = []
  out = outer(trail, torch.ones(1, device=DEVICE))
expect:
  - trail == ["outer", "inner"] and out.tolist() == [9]
