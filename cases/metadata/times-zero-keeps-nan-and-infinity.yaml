name: times-zero-keeps-nan-and-infinity
about: >-
  Multiplying by zero, or subtracting a tensor from itself, gives NaN where the tensor is not
  finite.
tags: [value, constant]
program: |
  import torch

  @torch.compile
  def cancel(t):
      return t * 0, t - t

  product, difference = cancel(torch.tensor([1.0, float("inf"), float("nan")], device=DEVICE))
expect:
  - product.isnan().tolist() == difference.isnan().tolist() == [False, True, True]
