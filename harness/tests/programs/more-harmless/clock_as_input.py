import time

import torch


@torch.compile
def freshness(stamps, now):
    return torch.exp((stamps - now) / 60)


now = torch.tensor(time.time(), dtype=torch.float64)
stamps = now - torch.tensor([1.0, 30.0, 600.0], dtype=torch.float64)
weights = freshness(stamps, torch.tensor(time.time(), dtype=torch.float64))
print(weights)
