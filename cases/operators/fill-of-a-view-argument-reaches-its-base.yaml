about: >-
  A write to an argument that is a view reaches the base, also when the backward pass needs the argument.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(rows, gain):
      rows.index_fill_(0, torch.tensor([1]), -2)
      return rows * gain, gain + 4

  table = torch.ones(4, 3)
  gain = torch.ones(2, 3, requires_grad=True)
  scaled, shifted = f(table[1:3], gain)
  shifted.sum().backward()
