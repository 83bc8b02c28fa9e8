about: >-
  The absolute value of an int8 is an int8, and can be compared with another.
tags: [operator, dtype, inductor]
program: |
  import torch

  @torch.compile
  def loudness(sample, floor):
      return torch.maximum(sample.abs(), floor)

  level = loudness(torch.tensor(-5, dtype=torch.int8), torch.tensor(2, dtype=torch.int8))
