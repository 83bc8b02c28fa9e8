name: alpha-scales-what-is-added-to-a-product
about: >-
  `alpha` scales the second summand, also when the first is a matrix product that the sum could be
  fused into.
tags: [python, fuzzed]
program: |
  import torch

  @torch.compile
  def affine(x, weight, shift):
      return torch.add(x @ weight, shift, alpha=10)

  x = torch.ones(2, 2, device=DEVICE)
  out = affine(x, torch.ones(2, 2, device=DEVICE), torch.ones(2, 2, device=DEVICE))
expect:
  - out.tolist() == [[12, 12], [12, 12]]
