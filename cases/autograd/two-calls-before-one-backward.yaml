name: two-calls-before-one-backward
about: >-
  Each of two calls keeps its own saved tensors until a single backward pass uses both.
tags: [autograd, saved-tensors]
program: |
  import torch

  @torch.compile
  def weigh(w, t):
      return (w * (t + 1)).sum()

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  first = weigh(w, torch.full((2,), 1.0, device=DEVICE))
  second = weigh(w, torch.full((2,), 9.0, device=DEVICE))
  (first + 2 * second).backward()
expect:
  - w.grad.tolist() == [22, 22]
