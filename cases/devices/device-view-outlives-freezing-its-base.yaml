name: device-view-outlives-freezing-its-base
about: >-
  A view of a leaf on the device can still be read after the leaf was frozen and written.
tags: [device, view, autograd, fuzzed]
program: |
  import torch

  @torch.compile
  def step(t):
      with torch.no_grad():
          t.add_(1)
      return t.narrow(0, 1, 1)

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  first = step(w)
  w.requires_grad = False
  second = step(w)
expect:
  - first.tolist() == [3]
