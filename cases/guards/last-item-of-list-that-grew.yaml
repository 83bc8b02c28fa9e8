name: last-item-of-list-that-grew
about: >-
  Index -1 names the new last item after the caller has appended to the list.
tags: [guard, list]
program: |
  import torch

  @torch.compile
  def latest(history):
      return history[-1] * 2

  history = [torch.ones(2, device=DEVICE)]
  first = latest(history)
  history.append(torch.full((2,), 5.0, device=DEVICE))
  second = latest(history)
expect:
  - second.tolist() == [10, 10]
