"""A small residual network: one forward and one backward pass."""
from collections import OrderedDict

import torch
from torch import nn


def named(**modules):
    return nn.Sequential(OrderedDict(modules))


class Squeeze(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.fc, self.gate = nn.Linear(channels, channels), nn.Sigmoid()

    def forward(self, x):
        return x * self.gate(self.fc(x.mean((2, 3))))[:, :, None, None]


class Residual(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.depthwise = nn.Conv2d(channels, channels, 3, padding=1, groups=channels)
        self.norm, self.act, self.se = nn.GroupNorm(2, channels), nn.LeakyReLU(0.1), Squeeze(channels)

    def forward(self, x):
        return x + self.se(self.act(self.norm(self.depthwise(x))))


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = named(conv=nn.Conv2d(3, 8, 3, padding=1, bias=False), bn=nn.BatchNorm2d(8), act=nn.ReLU(),
                          pool=nn.MaxPool2d(2))
        self.stages = nn.ModuleList([
            named(block=Residual(8), down=nn.Conv2d(8, 12, 3, stride=2, padding=1)),
            named(block=Residual(12), pool=nn.AvgPool2d(3, 2, 1, count_include_pad=False)),
        ])
        self.classifier = named(flatten=nn.Flatten(), fc=nn.Linear(48, 5))

    def forward(self, x):
        x = self.stem(x)
        for stage in self.stages:
            x = stage(x)
        return self.classifier(x)


torch.manual_seed(0)
model = Net()
logits = torch.compile(model)(torch.randn(4, 3, 16, 16))
nn.functional.cross_entropy(logits, torch.tensor([0, 3, 1, 4])).backward()
print(logits.detach().mean())
