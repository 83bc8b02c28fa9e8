about: >-
  `rrelu`'s backward uses the slope of its forward.
tags: [operator, random, autograd, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x):
      return F.rrelu(x, training=True)

  x = torch.tensor([-1.0], requires_grad=True)
  result = f(x)
  result.sum().backward()
