import torch


class FastCos(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return torch.cos(x)

    @staticmethod
    def backward(ctx, grad):
        (x,) = ctx.saved_tensors
        return _cos_grad(grad, x)


@torch.compile
def _cos_grad(grad, x):
    return -grad * torch.sin(x)


def fit():
    phase = torch.nn.Parameter(torch.tensor([0.2, 0.4, 2.0]))
    optimizer = torch.optim.SGD([phase], lr=1e-3)
    for _ in range(3):
        optimizer.zero_grad()
        FastCos.apply(phase).sum().backward()
        optimizer.step()


fit()
