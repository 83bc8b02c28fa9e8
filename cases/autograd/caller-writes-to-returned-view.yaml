name: caller-writes-to-returned-view
about: >-
  A write by the caller to a returned view enters the history of the base that was returned with it.
tags: [autograd, mutation, view]
program: |
  import torch

  @torch.compile
  def with_head(w):
      base = w * 2
      return base, base[:1]

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  base, head = with_head(w)
  head.mul_(5)
  base.sum().backward()
expect:
  - w.grad.tolist() == [10, 2]
