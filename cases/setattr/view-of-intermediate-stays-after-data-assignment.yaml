name: view-of-intermediate-stays-after-data-assignment
about: >-
  A view of an intermediate keeps the old memory when `.data` of that intermediate is assigned,
  beside a resized argument.
tags: [setattr, data, view, resize, fuzzed]
program: |
  import torch

  @torch.compile
  def step(x):
      copy = x + 0
      x.resize_(4)
      earlier = copy[:]
      copy.data = torch.zeros(1, 4, device=DEVICE)
      return earlier

  out = step(torch.ones(2, 4, device=DEVICE)[:1])
expect:
  - out.tolist() == [[1, 1, 1, 1]]
