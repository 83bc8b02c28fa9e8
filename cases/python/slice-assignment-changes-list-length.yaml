name: slice-assignment-changes-list-length
about: >-
  Assigning one item to a slice of two shortens the caller's list.
tags: [list, side-effect]
program: |
  import torch

  @torch.compile
  def merge_top(stack):
      stack[-2:] = [stack[-2] + stack[-1]]

  stack = [torch.full((1,), value, device=DEVICE) for value in (1.0, 2.0, 3.0)]
  merge_top(stack)
expect:
  - '[t.item() for t in stack] == [1, 5]'
