import torch
import torch.nn.functional as F
from torch.utils._python_dispatch import TorchDispatchMode, return_and_correct_aliasing
from torch.utils._pytree import tree_map_only

log = []
seen = {}


class Logged(torch.Tensor):
    @staticmethod
    def __new__(cls, inner):
        return torch.Tensor._make_wrapper_subclass(
            cls,
            inner.shape,
            strides=inner.stride(),
            storage_offset=inner.storage_offset(),
            dtype=inner.dtype,
        )

    def __init__(self, inner):
        self.inner = inner

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        log.append(str(func)[5:])
        result = func(*tree_map_only(Logged, lambda t: t.inner, args), **kwargs)
        wrapped = tree_map_only(torch.Tensor, Logged, result)
        return return_and_correct_aliasing(func, args, kwargs, wrapped)


class Logging(TorchDispatchMode):
    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        log.append(str(func)[5:])
        return func(*args, **kwargs)


class Named(torch.Tensor):
    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        log.append(func.__name__)
        return super().__torch_function__(func, types, args, kwargs)


def record(name, function, tensor):
    log.clear()
    function(tensor)
    seen[name] = " ".join(log)


def assign(t):
    t[0] = 1
    t[:, 1] = t[:, 0]


FORWARD = {
    "arithmetic": lambda t: (2 * t + 1, 1 - t, 1 / t, t // 2, t % 2, t**2, -t, t > 0),
    "views": lambda t: (t.reshape(-1), t.T, t.t().reshape(-1), t.flatten(), t.chunk(2)),
    "index": lambda t: (t[0], t[:], t[:, 1], t[...], t[None], t[[1, 0]], t[:, :2]),
    "assign": assign,
    "products": lambda t: (t @ t.t(), t @ t[0], F.linear(t, t), F.linear(t, t, t[0, :2])),
    "reduce": lambda t: (t.sum(), t.mean(0), t.max(1), t.softmax(0), t.sum().item()),
    "copies": lambda t: (t.clone(), t.double(), t.t().contiguous(), t.data, torch.cat([t, t])),
    "in place": lambda t: (t.add_(1), t.zero_(), t.unsqueeze_(0), t.relu_()),
}
BACKWARD = {
    "product": lambda t: (t * t).sum().backward(),
    "saved result": lambda t: t.exp().relu().mean().backward(),
    "matrix": lambda t: (t @ t.t())[0].sum().backward(),
    "written view": lambda t: (t * 2)[0].mul_(3).sum().backward(),
    "softmax": lambda t: t.softmax(1).log_softmax(0).sum().backward(),
}
for name, function in FORWARD.items():
    record(name, function, Logged(torch.ones(2, 3)))
    record("function " + name, function, torch.ones(2, 3).as_subclass(Named))
for name, function in BACKWARD.items():
    record(name, function, Logged(torch.ones(2, 3)).requires_grad_())
with Logging():
    record("mode", lambda t: (torch.tensor([1.0]) + torch.zeros(1)).view(-1), None)
    record("out", lambda t: torch.sum(torch.add(t, t, out=t), 0, out=t[0].clone()), torch.ones(2, 2))
STRIDED = {
    "gaps": lambda t: t.as_strided((2, 1), (2, 1), 1),
    "repeats": lambda t: t.as_strided((2, 2, 2), (1, 0, 1)),
    "shared input": lambda t: t[1:].expand(2, 3).as_strided((2,), (1,), 2),
    "empty": lambda t: t.as_strided((0,), (1,)),
}
for name, function in STRIDED.items():
    leaf = torch.ones(4, requires_grad=True)
    total = function(leaf).sum()
    with Logging():
        record(name, lambda t: seen.update({name + " gradient": torch.autograd.grad(t, leaf)}), total)
log.clear()


# The order of this derivative's other operators is up to PyTorch's C++ compiler.
def fills_in_backward(function):
    leaf = Logged(torch.ones(2)).requires_grad_()
    function(leaf, leaf).sum().backward()
    count = log.count("masked_fill_.Scalar")
    log.clear()
    return count


assert fills_in_backward(torch.maximum) == fills_in_backward(torch.minimum) == 2
