name: effects-before-failing-operator-are-kept
about: >-
  When an operator fails on its data, the append and the write before it have already happened.
tags: [exception, mutation, side-effect]
raises: IndexError
program: |
  import torch

  @torch.compile
  def fetch(trail, count, table, rows):
      trail.append("fetch")
      count.add_(1)
      return table[rows]

  trail, count = [], torch.zeros(1)
  fetch(trail, count, torch.ones(2), torch.tensor([9]))
expect:
  - trail == ["fetch"] and count.tolist() == [1]
