about: >-
  A margin of `inf - inf` is not positive, and adds nothing to the loss.
tags: [operator, boundary, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, target):
      return torch.nn.functional.multi_margin_loss(x, target)

  result = f(torch.full((2, 2), -torch.inf), torch.tensor([1, 1]))
