name: wrapper-survives-graph-break
about: >-
  A wrapper that is live across a graph break is still a wrapper with both inner tensors afterwards.
tags: [subclass, graph-break]
include: [../prelude/twin.py]
program: |
  import torch

  @torch.compile
  def two_parts(pair):
      middle = pair + 1
      torch._dynamo.graph_break()
      return middle * pair

  out = two_parts(twin([2.0], [3.0]))
expect:
  - out.left.tolist() == [6] and out.right.tolist() == [12]
