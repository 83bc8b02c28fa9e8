name: chunk-of-argument-that-gained-history-is-a-view
about: >-
  A chunk of an argument shares its memory, also after a tracked value was added to the argument.
tags: [alias, autograd, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def step(table, weight):
      table.add_(weight)
      return table.chunk(2)[1]

  table = torch.ones(4, device=DEVICE)
  out = step(table, torch.ones(4, requires_grad=True, device=DEVICE))
expect:
  - out._base is table
