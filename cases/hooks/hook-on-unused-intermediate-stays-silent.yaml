name: hook-on-unused-intermediate-stays-silent
about: >-
  A gradient hook on a tensor that no result depends on is never called.
tags: [hook, autograd, fuzzed]
program: |
  import torch

  @torch.compile
  def step():
      hidden = gain * 2
      hidden.register_hook(record)
      hidden.add_(1)
      return gain + 2

  def record(grad):
      seen.append(grad)

  gain = torch.nn.Parameter(torch.ones(2, device=DEVICE))
  seen = []
  step().sum().backward()
expect:
  - seen == []
