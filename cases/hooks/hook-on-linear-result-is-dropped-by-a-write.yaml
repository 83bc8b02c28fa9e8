name: hook-on-linear-result-is-dropped-by-a-write
about: >-
  Before PyTorch 2.16, `linear` of a vector returns a view, and writing to a view drops the hooks
  that it had.
tags: [hook, autograd, view, fuzzed]
program: |
  import torch
  from torch import nn

  @torch.compile
  def step(x, weight, bias):
      return nn.functional.linear(x, weight, bias)

  bias = torch.ones(2, requires_grad=True, device=DEVICE)
  out = step(torch.ones(2, device=DEVICE), torch.ones(2, 2, device=DEVICE), bias)
  out.register_hook(lambda grad: grad * 3)
  out.add_(1)
  out.sum().backward()
expect:
  - bias.grad.tolist() == ([3, 3] if out._base is None else [1, 1])
