name: only-results-of-tracked-inputs-require-grad
about: >-
  Of several results, only those that depend differentiably on a tracked argument require a
  gradient.
tags: [autograd]
program: |
  import torch

  @torch.compile
  def results(w, t):
      return w * t, t * 2, (w > 0).float(), torch.ones_like(w)

  outs = results(torch.ones(2, device=DEVICE, requires_grad=True), torch.ones(2, device=DEVICE))
expect:
  - '[out.requires_grad for out in outs] == [True, False, False, False]'
