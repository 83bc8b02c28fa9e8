import torch


@torch.compile
def moments(x):
    mean = x.mean()
    return (x - mean).sum(), (x * x).mean() - mean * mean, x.sum()


readings = 100 + torch.randn(300_000, generator=torch.Generator().manual_seed(5))
should_be_zero, naive_variance, total = moments(readings)
print(float(should_be_zero), float(naive_variance), float(total))
