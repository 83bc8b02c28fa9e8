name: function-attribute-counts-calls
about: >-
  An attribute of a function object can be updated like any other.
tags: [function, setattr, side-effect]
program: |
  import torch

  def helper(t):
      helper.calls += 1
      return t * helper.calls

  @torch.compile
  def twice(t):
      return helper(helper(t))

  helper.calls = 1
  out = twice(torch.ones(2, device=DEVICE))
expect:
  - helper.calls == 3 and out.tolist() == [6, 6]
