name: class-attribute-assigned-in-call
about: >-
  An assignment to a class attribute is seen through an instance, in the same call and after it.
tags: [class, setattr, side-effect]
program: |
  import torch

  class Schedule:
      step = 0

  @torch.compile
  def advance(schedule, t):
      Schedule.step += 5
      return t + schedule.step

  schedule = Schedule()
  first = advance(schedule, torch.zeros(2, device=DEVICE))
  second = advance(schedule, torch.zeros(2, device=DEVICE))
expect:
  - second.tolist() == [10, 10] and Schedule.step == 10
