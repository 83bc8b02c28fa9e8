import torch
from torch import nn

class Affine(nn.Module):
    def __init__(self, weight, bias):
        super().__init__()
        self.weight = nn.Parameter(torch.full((2,), weight, device=DEVICE))
        self.bias = nn.Parameter(torch.full((2,), bias, device=DEVICE))

    def forward(self, t):
        return t * self.weight + self.bias
