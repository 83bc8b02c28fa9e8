program: |
  import torch
  log = []
  @torch.compile
  def step(x):
      log.append(x * 3)
      return x + 2
  out = step(torch.ones(2))
