import torch
from torch import nn


class PhaseMonitor(nn.Module):
    """Passes its input through, and keeps a running statistic of it."""

    def __init__(self):
        super().__init__()
        self.register_buffer("level", torch.zeros(4), persistent=False)

    def forward(self, x):
        self.level.lerp_(x.detach().sin().mean(0), 0.1)
        return x


def calibrate():
    net = nn.Sequential(nn.Linear(4, 4), PhaseMonitor(), nn.ReLU())
    net[1].compile()
    with torch.inference_mode():
        for batch in torch.rand(3, 5, 4):
            net(batch)


calibrate()
