name: gradient-returns-to-host-leaf
about: >-
  A leaf on the host that is moved to the device inside the call gets its gradient on the host.
tags: [device, autograd]
program: |
  import torch

  @torch.compile
  def loss_of(w):
      return (w.to(DEVICE) * 3).sum()

  w = torch.ones(2, requires_grad=True)
  loss_of(w).backward()
expect:
  - w.grad.device.type == "cpu" and w.grad.tolist() == [3, 3]
