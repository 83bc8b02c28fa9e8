name: independent-results-go-backward-separately
about: >-
  Two results with no history in common can each be differentiated once, without retain_graph.
tags: [autograd, saved-tensors]
program: |
  import torch

  @torch.compile
  def losses(a, b):
      return (a * a).sum(), (b * b * b).sum()

  a = torch.full((2,), 2.0, device=DEVICE, requires_grad=True)
  b = torch.full((2,), 2.0, device=DEVICE, requires_grad=True)
  first, second = losses(a, b)
  first.backward()
  second.backward()
expect:
  - a.grad.tolist() == [4, 4] and b.grad.tolist() == [12, 12]
