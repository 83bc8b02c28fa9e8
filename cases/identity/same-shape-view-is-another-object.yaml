name: same-shape-view-is-another-object
about: >-
  A view with the shape of its base is another object, so reshaping it in place leaves the base's
  shape alone.
tags: [identity, view, metadata]
program: |
  import torch

  @torch.compile
  def base_and_view(t):
      base = t * 2
      return base, base.view(2)

  base, view = base_and_view(torch.ones(2, device=DEVICE))
  view.unsqueeze_(0)
expect:
  - base.shape == (2,) and view.shape == (1, 2)
