name: leaf-then-non-leaf
about: >-
  A branch on is_leaf is decided for each argument.
tags: [guard, autograd, leaf]
program: |
  import torch

  @torch.compile
  def pick(t):
      return t + 1 if t.is_leaf else t - 1

  leaf = torch.ones(2, device=DEVICE, requires_grad=True)
  first = pick(leaf)
  second = pick(leaf * 1)
expect:
  - first.tolist() == [2, 2] and second.tolist() == [0, 0]
