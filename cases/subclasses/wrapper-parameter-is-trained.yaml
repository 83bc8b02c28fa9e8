name: wrapper-parameter-is-trained
about: >-
  A Parameter made from a wrapper gets a wrapper gradient, and an optimizer step updates both inner
  tensors.
tags: [subclass, parameter, optimizer]
include: [../prelude/twin.py]
program: |
  import torch
  from torch import nn

  @torch.compile
  def loss_of(w):
      return (w * w).sum()

  weight = nn.Parameter(twin([1.0], [4.0]))
  optimizer = torch.optim.SGD([weight], lr=0.25)
  loss_of(weight).backward()
  optimizer.step()
expect:
  - weight.grad.right.tolist() == [8] and weight.right.tolist() == [2]
