about: >-
  A hook that compiled code puts on a view of its argument runs in backward.
tags: [hook, autograd, view, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      diagonal = x.diagonal()
      diagonal.register_hook(lambda grad: grad * 2)
      return diagonal

  x = torch.ones(1, 1, requires_grad=True)
  result = f(x)
  result.sum().backward()
