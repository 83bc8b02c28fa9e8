"""A training step of a small compiled model."""

import torch

model = torch.nn.Sequential(torch.nn.Linear(8, 8), torch.nn.GELU(), torch.nn.Linear(8, 1))
loss = torch.compile(model)(torch.randn(4, 8)).square().mean()
loss.backward()
