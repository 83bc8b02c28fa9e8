about: >-
  `linspace` has the dtype that it is given, whatever its end has.
tags: [operator, dtype, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(end):
      return torch.linspace(-2.0, end, 2, dtype=torch.float16)

  result = f(torch.tensor(1.0))
