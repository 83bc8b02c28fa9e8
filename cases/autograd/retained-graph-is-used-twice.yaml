name: retained-graph-is-used-twice
about: >-
  With retain_graph a second backward pass finds the saved tensors intact and adds the same
  gradient.
tags: [autograd, saved-tensors]
program: |
  import torch

  @torch.compile
  def loss_of(w):
      hidden = w + 1
      return (hidden * hidden).sum()

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  loss = loss_of(w)
  loss.backward(retain_graph=True)
  loss.backward()
expect:
  - w.grad.tolist() == [8, 8]
