name: device-result-stays-tracked-beside-new-parameter
about: >-
  A result keeps its history when the call also makes a Parameter from a detached copy of it.
tags: [device, autograd, parameter, fuzzed]
program: |
  import torch

  @torch.compile
  def freeze():
      hidden = 2 * gain
      return hidden, torch.nn.Parameter(hidden.detach().clone())

  gain = torch.nn.Parameter(torch.ones(2, device=DEVICE))
  hidden, frozen = freeze()
expect:
  - hidden.requires_grad
