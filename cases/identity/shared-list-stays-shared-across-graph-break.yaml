name: shared-list-stays-shared-across-graph-break
about: >-
  Two local names for one list still name one list after a graph break.
tags: [identity, list, graph-break]
program: |
  import torch

  @torch.compile
  def collect(t):
      items = [t + 1]
      same = items
      torch._dynamo.graph_break()
      same.append(t + 2)
      return sum(items)

  out = collect(torch.zeros(2, device=DEVICE))
expect:
  - out.tolist() == [3, 3]
