about: >-
  storage_offset counts from the start of the storage, so eager writes before this slice; Inductor
  counts from the start of the slice.
tags: [operator, inductor]
program: |
  import torch

  def f(x, src):
      return torch.as_strided_scatter(x, src, (2,), (1,), storage_offset=0)

  x = torch.arange(8.0)[4:]
  src = torch.tensor([-1.0, -2.0])
  result = torch.compile(f)(x, src)
