import numpy as np
import torch


@torch.compile
def assign(points, centres):
    distance = np.sqrt(((points[:, None] - centres[None]) ** 2).sum(-1))
    return distance.argmin(1), distance.min(1).mean()


points = np.random.RandomState(3).randn(40, 3).astype(np.float32)
cluster, spread = assign(points, points[:4].copy())
print(np.bincount(cluster), float(spread))
