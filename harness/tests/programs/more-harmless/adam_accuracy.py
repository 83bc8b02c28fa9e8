import torch
from torch import nn

torch.manual_seed(1)
x = torch.randn(512, 8)
labels = (x[:, 0] * x[:, 1] + 0.3 * torch.randn(512) > 0).long()
model = nn.Sequential(nn.Linear(8, 32), nn.LayerNorm(32), nn.ReLU(), nn.Linear(32, 2))
fast = torch.compile(model)
optimizer = torch.optim.Adam(model.parameters(), lr=2e-2)
history = []
for step in range(400):
    rows = torch.randint(512, (64,))
    logits = fast(x[rows])
    loss = nn.functional.cross_entropy(logits, labels[rows])
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    history.append(loss.item())
    if step % 100 == 99:
        correct = int((logits.argmax(1) == labels[rows]).sum())
        print(f"step {step}: loss {history[-1]:.4f}, {correct}/64 right")
