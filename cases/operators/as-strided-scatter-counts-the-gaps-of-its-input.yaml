about: >-
  The strides address the memory of a sliced input, with its gaps.
tags: [operator, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, source):
      return torch.as_strided_scatter(x, source, (2, 2), (1, 2)).clone()

  result = f(torch.zeros(2, 4)[:, ::2], torch.ones(2, 2))
