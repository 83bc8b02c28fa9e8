name: overlap-moves-between-calls
about: >-
  Two windows overlap on both calls, but by another amount on the second.
tags: [alias, mutation, guard]
program: |
  import torch

  @torch.compile
  def bump_then_read(target, source):
      target.add_(10)
      return source + 0

  line, other = torch.zeros(5, device=DEVICE), torch.zeros(5, device=DEVICE)
  first = bump_then_read(line[0:3], line[1:4])
  second = bump_then_read(other[0:3], other[2:5])
expect:
  - first.tolist() == [10, 10, 0] and second.tolist() == [10, 0, 0]
