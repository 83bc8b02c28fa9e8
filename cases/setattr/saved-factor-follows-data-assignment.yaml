name: saved-factor-follows-data-assignment
about: >-
  A product's backward uses the data that was assigned to its factor after the product was taken.
tags: [setattr, data, autograd, fuzzed]
program: |
  import torch

  @torch.compile
  def step(x, weight):
      factor = x + weight
      product = factor * weight
      factor.data = x
      return product

  weight = torch.ones(2, requires_grad=True, device=DEVICE)
  step(torch.ones(2, device=DEVICE), weight).sum().backward()
expect:
  - weight.grad.tolist() == [2, 2]
