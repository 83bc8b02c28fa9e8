about: >-
  An `output_size` that is not the sum of the repeats is an error.
tags: [operator, error, inductor, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x, repeats):
      return torch.repeat_interleave(x, repeats, output_size=6)

  try:
      result = f(torch.ones(1), torch.tensor([1]))
  except RuntimeError:
      result = "rejected"
