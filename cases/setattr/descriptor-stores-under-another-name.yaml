name: descriptor-stores-under-another-name
about: >-
  A data descriptor receives the assignment, and nothing is stored under its own name.
tags: [object, setattr, descriptor]
program: |
  import torch

  class Clipped:
      def __get__(self, instance, owner):
          return instance.raw

      def __set__(self, instance, value):
          instance.raw = value.clamp(max=1)

  class Valve:
      opening = Clipped()

  @torch.compile
  def turn(valve, t):
      valve.opening = t * 5
      return valve.opening + 1

  valve = Valve()
  out = turn(valve, torch.ones(2, device=DEVICE))
expect:
  - out.tolist() == [2, 2] and list(vars(valve)) == ["raw"]
