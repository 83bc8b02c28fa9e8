name: frozen-dataclass-refuses-assignment
about: >-
  Assigning to a field of a frozen dataclass raises, and the field keeps its value.
tags: [dataclass, setattr, exception]
program: |
  import dataclasses
  import torch

  @dataclasses.dataclass(frozen=True)
  class Limits:
      high: int

  @torch.compile
  def relax(limits, t):
      try:
          limits.high = 100
      except dataclasses.FrozenInstanceError:
          t = t + 1
      return t * limits.high

  limits = Limits(3)
  out = relax(limits, torch.ones(2, device=DEVICE))
expect:
  - out.tolist() == [6, 6] and limits.high == 3
