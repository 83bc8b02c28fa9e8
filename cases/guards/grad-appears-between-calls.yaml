name: grad-appears-between-calls
about: >-
  A branch on whether a tensor has a gradient yet changes once backward has run.
tags: [guard, grad]
program: |
  import torch

  @torch.compile
  def step_size(w):
      return w.detach() * 0 if w.grad is None else w.grad * 2

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  first = step_size(w)
  (w * 3).sum().backward()
  second = step_size(w)
expect:
  - first.tolist() == [0, 0] and second.tolist() == [6, 6]
