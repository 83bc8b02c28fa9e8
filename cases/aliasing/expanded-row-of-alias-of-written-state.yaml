name: expanded-row-of-alias-of-written-state
about: >-
  An expanded row of an argument keeps its columns when the call writes to another alias of that
  memory.
tags: [alias, view, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def tile(t):
      tiled = t[:1].expand_as(t)
      running.add_(1)
      return tiled

  running = torch.tensor([[1.0, 2.0], [3.0, 4.0]], device=DEVICE)
  out = tile(running.detach())
expect:
  - out.tolist() == [[2, 3], [2, 3]]
