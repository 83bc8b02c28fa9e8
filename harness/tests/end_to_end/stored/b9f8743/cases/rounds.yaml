program: |
  import torch
  y = torch.compile(lambda t: t.sum())(torch.tensor([1e8, 1.0, 1.0, -1e8]))
