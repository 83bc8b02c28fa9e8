name: two-arguments-exchange-their-values
about: >-
  Two arguments that exchange their contents through a clone end with each other's values.
tags: [mutation, order]
program: |
  import torch

  @torch.compile
  def exchange(a, b):
      spare = a.clone()
      a.copy_(b)
      b.copy_(spare)

  a, b = torch.zeros(2, device=DEVICE), torch.ones(2, device=DEVICE)
  exchange(a, b)
expect:
  - a.tolist() == [1, 1] and b.tolist() == [0, 0]
