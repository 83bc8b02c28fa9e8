name: state-list-f1f3ef
about: On compiled 0.1.0, history has 1 item in eager but 0 items when compiled.
tags: [container]
program: |
  import torch

  @torch.compile
  def update(x):
      history.extend([x])

  batch = torch.ones(2, device=DEVICE)
  history = []
  update(batch)
