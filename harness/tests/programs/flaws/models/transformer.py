"""A two-block decoder, for inference."""
import torch
import torch.nn.functional as F
from torch import nn


class RMSNorm(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.ones(width))

    def forward(self, x):
        return x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6) * self.weight


class Attention(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def forward(self, x):
        b, t, c = x.shape
        q, k, v = self.qkv(x).view(b, t, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        scores = q @ k.transpose(-1, -2) / (c // self.heads) ** 0.5
        future = torch.ones(t, t, dtype=torch.bool).triu(1)
        weights = scores.masked_fill(future, float("-inf")).softmax(-1)
        return self.out((weights @ v).transpose(1, 2).reshape(b, t, c))


class Block(nn.Module):
    def __init__(self, width, heads, hidden):
        super().__init__()
        self.norm1, self.attn, self.norm2 = nn.LayerNorm(width), Attention(width, heads), nn.LayerNorm(width)
        self.mlp = nn.Sequential()
        self.mlp.add_module("up", nn.Linear(width, hidden))
        self.mlp.add_module("act", nn.GELU())
        self.mlp.add_module("down", nn.Linear(hidden, width))

    def forward(self, x):
        x = x + self.attn(self.norm1(x))
        return x + self.mlp(self.norm2(x))


class Decoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.ModuleDict({"token": nn.Embedding(50, 32), "position": nn.Embedding(16, 32)})
        self.blocks = nn.ModuleList([Block(32, 4, 64), Block(32, 2, 80)])
        self.final_norm, self.head = RMSNorm(32), nn.Linear(32, 50, bias=False)

    def forward(self, tokens):
        x = self.embed["token"](tokens) + self.embed["position"](torch.arange(tokens.shape[1]))
        for block in self.blocks:
            x = block(x)
        return F.log_softmax(self.head(self.final_norm(x)), -1)


torch.manual_seed(0)
model = Decoder().eval()
with torch.no_grad():
    log_probs = torch.compile(model)(torch.randint(50, (2, 12)))
print(log_probs.mean())
