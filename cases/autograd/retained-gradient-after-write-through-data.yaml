name: retained-gradient-after-write-through-data
about: >-
  An input that was written through .data retains the gradient of all its uses, before and after
  retain_grad.
tags: [autograd, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def process(x):
      x.data.add_(1)
      complement = 5 - x
      x.retain_grad()
      return x, complement

  derived = torch.ones(2, device=DEVICE, requires_grad=True).clone()
  same, complement = process(derived)
  (same.sum() + complement.sum()).backward()
expect:
  - derived.grad.tolist() == [0, 0]
