name: parameter-of-wrapper-is-a-parameter
about: A wrapper subclass that was made a Parameter passes isinstance inside compiled code too.
tags: [subclass, parameter, isinstance]
program: |
  import torch
  from torch.testing._internal.two_tensor import TwoTensor

  @torch.compile(fullgraph=True)
  def classify(candidate, x):
      return x + 1 if isinstance(candidate, torch.nn.Parameter) else x - 1

  weight = torch.nn.Parameter(TwoTensor(torch.ones(2, device=DEVICE), torch.ones(2, device=DEVICE)))
  out = classify(weight, torch.zeros(2, device=DEVICE))
expect:
  - out.tolist() == [1, 1]
