name: returned-slice-follows-each-calls-offset
about: >-
  A slice of the argument is taken relative to that call's argument, wherever it starts in its
  storage.
tags: [view, alias, guard]
program: |
  import torch

  @torch.compile
  def second_and_sum(t):
      return t[1:2], t.sum()

  line = torch.arange(6.0, device=DEVICE)
  early, _ = second_and_sum(line[0:3])
  late, _ = second_and_sum(line[3:6])
  late.neg_()
expect:
  - early.tolist() == [1] and line.tolist() == [0, 1, 2, 3, -4, 5]
