name: one-list-passed-twice-on-second-call
about: >-
  When two list arguments turn out to be one list, an append through one is seen through the other.
tags: [identity, list, guard]
program: |
  import torch

  @torch.compile
  def push_then_count(sink, source, t):
      sink.append(1)
      return t + len(source)

  apart = push_then_count([], [], torch.zeros(2, device=DEVICE))
  both = []
  together = push_then_count(both, both, torch.zeros(2, device=DEVICE))
expect:
  - apart.tolist() == [0, 0] and together.tolist() == [1, 1]
