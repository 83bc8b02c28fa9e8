about: >-
  A NaN does not lie between the bounds, so no gradient passes it.
tags: [operator, autograd, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.nn.functional.leaky_relu(torch.nn.functional.hardtanh(x))

  x = torch.tensor([torch.nan], requires_grad=True)
  result = f(x)
  result.backward()
