import atexit

import torch

_angles = []


@torch.compile
def mean_height(angles):
    return angles.sin().mean()


@atexit.register
def summary():
    print("mean height: %.4f" % mean_height(torch.tensor(_angles)))


for step in range(10):
    _angles.append(0.03 * step)
