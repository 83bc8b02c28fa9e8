name: compiled-write-invalidates-earlier-graph
about: >-
  A write by compiled code counts as a change of version, so backward through an earlier use of that
  tensor raises.
tags: [autograd, mutation, exception]
raises: RuntimeError
program: |
  import torch

  @torch.compile
  def bump(t):
      t.add_(1)

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  data = torch.ones(2, device=DEVICE)
  loss = (w * data).sum()
  bump(data)
  loss.backward()
expect:
  - w.grad is None
