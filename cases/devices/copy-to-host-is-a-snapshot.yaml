name: copy-to-host-is-a-snapshot
about: >-
  A copy on the host keeps the values that the device tensor had when it was taken.
tags: [device, mutation, order]
program: |
  import torch

  @torch.compile
  def checkpoint(t):
      saved = t.to("cpu", copy=True)
      t.add_(5)
      return saved

  state = torch.ones(2, device=DEVICE)
  saved = checkpoint(state)
expect:
  - saved.tolist() == [1, 1] and state.tolist() == [6, 6]
