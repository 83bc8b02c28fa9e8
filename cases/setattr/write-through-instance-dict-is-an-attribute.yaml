name: write-through-instance-dict-is-an-attribute
about: >-
  An entry written to an object's __dict__ reads as an attribute, and an assigned attribute shows in
  a dict taken earlier.
tags: [object, setattr, dict]
program: |
  import torch

  class Bag:
      pass

  @torch.compile
  def fill(bag, t):
      fields = bag.__dict__
      fields["first"] = t + 1
      bag.second = bag.first * 2
      return fields["second"] + 1

  bag = Bag()
  out = fill(bag, torch.ones(2, device=DEVICE))
expect:
  - out.tolist() == [5, 5] and bag.second.tolist() == [4, 4]
