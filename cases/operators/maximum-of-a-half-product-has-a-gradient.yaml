about: >-
  Backward finds the largest element again, though the product was rounded to bfloat16.
tags: [operator, autograd, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(vector, matrices):
      return (vector @ matrices).amax()

  matrices = torch.tensor([[[1, 1.9], [1, 1]]], dtype=torch.bfloat16, requires_grad=True)
  result = f(torch.ones(2, dtype=torch.bfloat16), matrices)
  result.sum().backward()
