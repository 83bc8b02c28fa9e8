name: tensor-attribute-differs-between-calls
about: >-
  A Python attribute of a tensor argument is read from each call's own tensor.
tags: [guard, tensor, setattr]
program: |
  import torch

  @torch.compile
  def rescale(t):
      return t * t.gain

  quiet, loud = torch.ones(2, device=DEVICE), torch.ones(2, device=DEVICE)
  quiet.gain, loud.gain = 2, 9
  first = rescale(quiet)
  second = rescale(loud)
expect:
  - second.tolist() == [9, 9]
