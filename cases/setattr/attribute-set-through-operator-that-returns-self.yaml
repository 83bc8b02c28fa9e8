name: attribute-set-through-operator-that-returns-self
about: >-
  An attribute set on the result of an operator that returns its argument is an attribute of that
  argument.
tags: [tensor, setattr, identity, fuzzed]
program: |
  import torch

  @torch.compile
  def label(t):
      kept = torch.nn.functional.dropout(t, 0.0)
      kept.unit = "volt"

  signal = torch.ones(2, device=DEVICE)
  label(signal)
expect:
  - signal.unit == "volt"
