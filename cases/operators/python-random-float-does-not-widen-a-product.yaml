about: >-
  `random.uniform` gives a Python float, so its product with integers is float32.
tags: [operator, dtype, fuzzed]
program: |
  import random
  import torch

  @torch.compile
  def f(x):
      return x * random.uniform(1, 2)

  result = f(torch.ones(3, dtype=torch.int32))
