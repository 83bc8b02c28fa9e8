about: >-
  The last product is contiguous, also where the whole is replaced by fused attention.
tags: [fusion, attention, stride, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(tracked, query, key, value):
      query, key, value = (x.permute(0, 2, 1, 3) for x in (query, key, value))
      return tracked * 2, (query @ key.transpose(-2, -1)).softmax(dim=3) @ value

  operands = [torch.ones(1, 2, 2, 2) for _ in range(3)]
  result = f(torch.ones(1, requires_grad=True), *operands)
