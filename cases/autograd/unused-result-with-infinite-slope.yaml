name: unused-result-with-infinite-slope
about: >-
  A result that takes no part in the loss adds nothing to the gradient, even where its own slope is
  infinite.
tags: [autograd, value]
program: |
  import torch

  @torch.compile
  def loss_and_metric(w):
      return (w * 2).sum(), w.sqrt()

  w = torch.tensor([0.0, 4.0], device=DEVICE, requires_grad=True)
  loss, metric = loss_and_metric(w)
  loss.backward()
expect:
  - w.grad.tolist() == [2, 2]
