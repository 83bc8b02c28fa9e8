about: >-
  `cross_entropy` heeds `label_smoothing`.
tags: [operator, argument, exported, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x, labels):
      return F.cross_entropy(x, labels, label_smoothing=0.15)

  result = f(torch.tensor([[9.0, 1.0]]), torch.tensor([1]))
