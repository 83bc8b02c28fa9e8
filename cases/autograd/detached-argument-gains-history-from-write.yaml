name: detached-argument-gains-history-from-write
about: >-
  A tensor that was detached from an argument joins the graph when a tracked value is copied into
  it.
tags: [autograd, mutation, fuzzed]
program: |
  import torch

  @torch.compile
  def fill(buffer, weight):
      fresh = buffer.detach()
      fresh.copy_(weight)
      return fresh

  out = fill(torch.zeros(2, device=DEVICE), torch.ones(2, requires_grad=True, device=DEVICE))
expect:
  - out.requires_grad and not out.is_leaf
