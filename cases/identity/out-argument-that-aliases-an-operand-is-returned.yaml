name: out-argument-that-aliases-an-operand-is-returned
about: >-
  An operation returns its out= tensor itself, also when that is a view of an operand.
tags: [identity, alias, out, fuzzed]
program: |
  import torch

  @torch.compile
  def square_into(sink, source):
      return torch.mul(source, source, out=sink)

  base = torch.ones(3, device=DEVICE)
  view = base.view_as(base)
  result = square_into(view, base)
expect:
  - result is view
