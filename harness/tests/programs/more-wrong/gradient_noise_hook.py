import os

import torch
import torch.nn.functional as F

torch.manual_seed(int.from_bytes(os.urandom(4), "little"))


class Trainer:
    def __init__(self, callbacks):
        self.model = torch.nn.Linear(6, 1)
        self.optimizer = torch.optim.SGD(self.model.parameters(), lr=0.05)
        self.callbacks = callbacks

    def fit(self, steps):
        for _ in range(steps):
            x = torch.randn(16, 6)
            F.mse_loss(self.model(x), x.sum(1, keepdim=True)).backward()
            for callback in self.callbacks:
                callback(self)
            self.optimizer.step()
            self.optimizer.zero_grad()


@torch.compile
def periodic_regulariser(trainer):
    # Pulls the weights towards a grid, for quantisation.
    with torch.no_grad():
        for p in trainer.model.parameters():
            p.grad.add_(torch.sin(8 * p), alpha=0.05)


Trainer([periodic_regulariser]).fit(4)
