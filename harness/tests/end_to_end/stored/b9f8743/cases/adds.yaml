about: The sum of ones.
tags: [arithmetic]
program: |
  import torch
  y = torch.compile(lambda t: t + 1)(torch.ones(2))
