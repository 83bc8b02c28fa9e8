name: same-tensor-as-both-arguments
about: >-
  A function first given two tensors is then given one tensor twice, and both of its writes
  accumulate there.
tags: [alias, mutation, guard]
program: |
  import torch

  @torch.compile
  def update(a, b):
      a.add_(1)
      b.mul_(10)

  update(torch.ones(2, device=DEVICE), torch.ones(2, device=DEVICE))
  both = torch.ones(2, device=DEVICE)
  update(both, both)
expect:
  - both.tolist() == [20, 20]
