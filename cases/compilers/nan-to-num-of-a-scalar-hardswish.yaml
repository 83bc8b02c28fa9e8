about: >-
  `nan_to_num` leaves a finite `hardswish` of one number alone.
tags: [operator, fusion, exported, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x):
      return torch.nan_to_num(F.hardswish(x[0]))

  result = f(torch.ones(1))
