name: gradients-of-two-summands-are-separate
about: >-
  Two leaves that receive the same gradient get separate tensors, so clipping one leaves the other
  alone.
tags: [autograd, alias, grad]
program: |
  import torch

  @torch.compile
  def loss_of(a, b):
      return ((a + b) * 3).sum()

  a = torch.ones(2, device=DEVICE, requires_grad=True)
  b = torch.ones(2, device=DEVICE, requires_grad=True)
  loss_of(a, b).backward()
  a.grad.clamp_(max=1)
expect:
  - b.grad.tolist() == [3, 3]
