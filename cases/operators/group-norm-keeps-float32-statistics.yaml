about: >-
  With a float32 weight, the mean and deviation of a bfloat16 input are float32.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, weight):
      return torch.native_group_norm(x, weight, None, 1, 2, 2, 1, 1e-5)

  result = f(torch.tensor([[[1, 1.8], [1, 1.8]]], dtype=torch.bfloat16), torch.ones(2))
