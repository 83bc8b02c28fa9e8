name: recurrence-reads-each-new-element
about: >-
  A loop that updates each element from the one before it uses the updated value.
tags: [mutation, order, loop]
program: |
  import torch

  @torch.compile
  def running_total(t):
      for i in range(1, 4):
          t[i] += t[i - 1]

  values = torch.ones(4, device=DEVICE)
  running_total(values)
expect:
  - values.tolist() == [1, 2, 3, 4]
