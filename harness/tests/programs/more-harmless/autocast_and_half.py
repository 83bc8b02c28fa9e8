import torch
from torch import nn


class Gated(nn.Module):
    def __init__(self):
        super().__init__()
        self.up = nn.Linear(16, 32)

    def forward(self, x):
        a, b = self.up(x).chunk(2, -1)
        h = a * torch.sigmoid(a) * b + a
        return h - h.mean(-1, keepdim=True)


with torch.no_grad(), torch.autocast("cpu", dtype=torch.bfloat16):
    hidden = torch.compile(Gated())(torch.randn(8, 16) * 3)
residual = torch.compile(lambda v: (v + 64) - 64)(torch.rand(32).half())  # fused, it is not rounded in between
print(hidden.float().abs().mean(), residual.sum())
