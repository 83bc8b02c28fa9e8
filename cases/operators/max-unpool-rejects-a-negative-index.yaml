about: >-
  An index of -1 does not count from the end in `max_unpool1d`.
tags: [operator, error, inductor, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x, indices):
      return F.max_unpool1d(x, indices, kernel_size=3)

  try:
      result = f(torch.ones(1, 1), torch.tensor([[-1]]))
  except RuntimeError:
      result = "rejected"
