about: The running mean is updated in place, once for each call.
program: |
  import torch

  @torch.compile
  def observe(mean, batch):
      mean.mul_(0.5).add_(batch.mean(0) * 0.5)

  mean = torch.zeros(2, device=DEVICE)
  observe(mean, torch.full((3, 2), 8.0, device=DEVICE))
  observe(mean, torch.full((3, 2), 8.0, device=DEVICE))
expect:
  - mean.tolist() == [6, 6]
