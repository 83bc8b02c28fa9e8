about: >-
  The square root of an empty complex batch works in eager and fails to compile.
tags: [operator, inductor]
needs: [torch>=2.16]
program: |
  import torch

  def f(x):
      y = torch.linalg.matrix_sqrth(x.clone())
      return y, y.sum(0)

  x = torch.zeros(2, 0, 0, dtype=torch.complex64, requires_grad=True)
  result = torch.compile(f, dynamic=True)(x)
