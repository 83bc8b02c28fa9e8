name: attribute-set-on-input-tensor
about: >-
  An attribute that compiled code sets on its tensor argument is there for the caller, and not on
  results.
tags: [tensor, setattr, side-effect]
program: |
  import torch

  @torch.compile
  def measure(t):
      t.peak = t.max()
      return t * 2

  signal = torch.tensor([1.0, 4.0], device=DEVICE)
  out = measure(signal)
expect:
  - signal.peak.item() == 4 and not hasattr(out, "peak")
