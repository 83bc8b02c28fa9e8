about: >-
  The Hermitian factor of a complex matrix loses its imaginary part (0.287-1.53j becomes 0.287+0j).
tags: [operator, inductor]
needs: [torch>=2.16]
program: |
  import torch

  def f(x):
      return torch.linalg.polar(x)[1]

  x = torch.tensor([[1 + 2j, 3 - 1j], [0.5j, 2 + 1j]])
  result = torch.compile(f)(x)
