about: >-
  cat gives a contiguous result also when only one operand has elements, as when a key cache starts empty.
tags: [operator, stride, inductor]
program: |
  import torch

  @torch.compile
  def extend(cache, keys):
      return torch.cat([cache, keys.transpose(1, 2)], dim=-2)

  cache = extend(torch.tensor([]), torch.ones(1, 3, 2, 4))
