name: write-before-raise-is-kept
about: >-
  A write that comes before a raise statement has happened, and one after it has not.
tags: [exception, mutation]
raises: ValueError
program: |
  import torch

  @torch.compile
  def update(t, limit):
      t.add_(1)
      if limit < 0:
          raise ValueError("negative limit")
      t.add_(10)

  values = torch.zeros(2, device=DEVICE)
  update(values, -1)
expect:
  - values.tolist() == [1, 1]
