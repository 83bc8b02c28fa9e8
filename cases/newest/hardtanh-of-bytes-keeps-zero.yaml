about: >-
  The lower bound of -1 does not wrap around for unsigned elements.
tags: [operator, inductor, fuzzed]
needs: [torch>=2.16]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.nn.functional.hardtanh(x)

  result = f(torch.tensor([0], dtype=torch.uint8))
