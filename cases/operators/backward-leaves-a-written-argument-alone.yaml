about: >-
  The backward pass does not reuse the memory of an argument that the call wrote to.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, weight):
      x[1] = 5
      return (x + 2) * weight

  x = torch.ones(4)
  f(x, torch.ones(4, requires_grad=True)).sum().backward()
