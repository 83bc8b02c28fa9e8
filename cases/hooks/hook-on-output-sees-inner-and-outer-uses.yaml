name: hook-on-output-sees-inner-and-outer-uses
about: >-
  A hook that the caller puts on one result also sees the gradient that comes from another result
  computed from it.
tags: [hook, autograd]
program: |
  import torch

  @torch.compile
  def stages(w):
      hidden = w * 2
      return hidden, hidden * 5

  seen = []
  w = torch.ones(2, device=DEVICE, requires_grad=True)
  hidden, last = stages(w)
  hidden.register_hook(lambda grad: seen.append(grad.tolist()))
  (hidden.sum() + last.sum()).backward()
expect:
  - seen == [[6, 6]]
