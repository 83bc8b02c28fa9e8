about: >-
  `fmod` of a bfloat16 by a Python float is zero where the tensor holds that same float.
tags: [operator, dtype, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.fmod(x, 0.7)

  result = f(torch.tensor([0.7, 1.4], dtype=torch.bfloat16))
