import torch


@torch.compile
def sample(x):
    return torch.nn.functional.dropout(x, 0.25, training=True) + 0.01 * torch.randn_like(x)


torch.manual_seed(0)
draws = torch.stack([sample(torch.ones(64)) for _ in range(20)])
next_batch = torch.randperm(10)
print(f"mean {draws.mean():.2f}", next_batch)
