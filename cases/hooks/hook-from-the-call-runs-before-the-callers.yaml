name: hook-from-the-call-runs-before-the-callers
about: >-
  A hook that the call put on its result runs before one that the caller adds, which sees the
  replaced gradient.
tags: [hook, autograd, fuzzed]
program: |
  import torch

  @torch.compile
  def double(t):
      hidden = 2 * t
      hidden.register_hook(lambda grad: grad * 10)
      return hidden

  seen = []
  out = double(torch.ones(2, requires_grad=True, device=DEVICE))
  out.register_hook(seen.append)
  out.sum().backward()
expect:
  - seen[0].tolist() == [10, 10]
