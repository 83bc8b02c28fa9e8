about: >-
  Splitting and joining again copies, so backward has no right to write over the argument.
tags: [operator, autograd, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      left, right = torch.split(x, [1, 3], -1)
      return torch.nn.functional.elu(torch.cat([left, right], 1))

  x = torch.ones(1, 4, requires_grad=True)
  result = f(x)
  result.backward(torch.tensor([[1.0, -0.5, 2.0, 0.25]]))
