"""Three AdamW steps of a small text regressor."""
import torch
from torch import nn


class Layer(nn.Module):
    def __init__(self, width, hidden, act):
        super().__init__()
        self.norm, self.expand = nn.LayerNorm(width), nn.Linear(width, hidden)
        self.act, self.project = act, nn.Linear(hidden, width)

    def forward(self, x):
        return x + self.project(self.act(self.expand(self.norm(x))))


class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(20, 16)
        self.layers = nn.Sequential(Layer(16, 24, nn.Tanh()), Layer(16, 40, nn.SiLU()), Layer(16, 28, nn.Tanh()))

    def forward(self, tokens):
        return self.layers(self.embedding(tokens)).mean(1)


class Regressor(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = Encoder()
        self.head = nn.Sequential(nn.Linear(16, 3), nn.Softplus(beta=2))
        self.criterion = nn.MSELoss()

    def forward(self, tokens, target):
        return self.criterion(self.head(self.encoder(tokens)), target)


torch.manual_seed(0)
model = Regressor()
compiled = torch.compile(model)
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-2)
for step in range(3):
    optimizer.zero_grad()
    loss = compiled(torch.randint(20, (6, 7)), torch.rand(6, 3))
    loss.backward()
    optimizer.step()
    print(step, loss.item())
