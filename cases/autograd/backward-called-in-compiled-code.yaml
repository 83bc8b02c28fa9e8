name: backward-called-in-compiled-code
about: >-
  A whole training step in one compiled function updates the weights and clears the gradients on
  each call.
tags: [autograd, grad, optimizer]
include: [../prelude/affine.py]
program: |
  import torch

  layer = Affine(4.0, 0.0)
  optimizer = torch.optim.SGD(layer.parameters(), lr=0.5)

  @torch.compile
  def train(t):
      layer(t).sum().backward()
      optimizer.step()
      optimizer.zero_grad()

  train(torch.full((2,), 2.0, device=DEVICE))
  train(torch.full((2,), 2.0, device=DEVICE))
expect:
  - layer.weight.tolist() == [2, 2] and layer.weight.grad is None
