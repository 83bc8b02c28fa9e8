name: hook-put-before-a-write-sees-the-old-tensors-gradient
about: >-
  A hook that is registered before an in-place write gets the gradient of the values as they were
  then.
tags: [hook, autograd, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def step(x):
      x.register_hook(lambda grad: grad + 10)
      return x.neg_()

  source = torch.ones(2, requires_grad=True, device=DEVICE)
  step(source.clone()).sum().backward()
expect:
  - source.grad.tolist() == [9, 9]
