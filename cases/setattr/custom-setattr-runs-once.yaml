name: custom-setattr-runs-once
about: >-
  A class's own __setattr__ runs once for an assignment, so the value is transformed once.
tags: [object, setattr, dunder]
program: |
  import torch

  class Doubling:
      def __setattr__(self, name, value):
          object.__setattr__(self, name, value * 2)

  @torch.compile
  def store(box, t):
      box.item = t + 1
      return box.item + 0

  box = Doubling()
  out = store(box, torch.ones(2, device=DEVICE))
expect:
  - out.tolist() == box.item.tolist() == [4, 4]
