name: leaf-hook-sees-summed-gradient-once
about: >-
  A leaf that is used on both sides of a graph break has its hook called once, with the sum.
tags: [hook, autograd, graph-break]
program: |
  import torch

  @torch.compile
  def loss_of(w):
      early = w * 2
      torch._dynamo.graph_break()
      return (early + w * 3).sum()

  seen = []
  w = torch.ones(2, device=DEVICE, requires_grad=True)
  w.register_hook(lambda grad: seen.append(grad.tolist()))
  loss_of(w).backward()
expect:
  - seen == [[5, 5]]
