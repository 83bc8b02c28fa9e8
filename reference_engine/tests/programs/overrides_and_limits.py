import torch
from torch import nn


def error_of(action):
    try:
        action()
    except Exception as error:
        return type(error).__name__
    return None


class Tagged(torch.Tensor):
    pass


class HidesBias(nn.Linear):
    def named_parameters(self, prefix="", recurse=True):
        return [("weight", self.weight)]


class HidesChildren(nn.Sequential):
    def named_children(self):
        return []


class DropsDirtyInput(torch.autograd.Function):
    @staticmethod
    def forward(ctx, value):
        ctx.mark_dirty(value)
        return value * 2


packet_keeps_subclass = torch.ops.aten.add(torch.ones(2).as_subclass(Tagged), 1)
listed_parameters = len(list(HidesBias(1, 1).parameters()))
hidden_child_still_trains = HidesChildren(nn.ReLU()).eval()[0].training

torch.no_grad()(lambda: torch.set_default_dtype(torch.float64))()
dtype_outlives_decorator = torch.get_default_dtype()
torch.set_default_dtype(torch.float32)
torch.autocast("cpu")(lambda: torch.set_grad_enabled(False))()
grad_mode_outlives_decorator = torch.is_grad_enabled()
torch.set_grad_enabled(True)
with torch.autocast("cpu", dtype=torch.float16), torch.autocast("cpu"):
    inherits_autocast_dtype = torch.ones(1, 1) @ torch.ones(1, 1)

errors = [
    error_of(lambda: nn.Dropout(2)),
    error_of(lambda: nn.Hardtanh(1, -1)),
    error_of(lambda: DropsDirtyInput.apply(torch.ones(1))),
    error_of(lambda: DropsDirtyInput.apply(torch.ones(1, requires_grad=True) * 1)),
    error_of(lambda: torch.ones(2).__setitem__(0, 1e39)),
    error_of(lambda: torch.ones(2).half().__setitem__(0, 1e39)),
]

beyond_doubles = torch.arange(2**60, 2**60 + 3), torch.arange(2**60 + 3, 2**60, -2)
exact_at_the_end = torch.lerp(torch.tensor([1e20]), torch.tensor([1.0]), 1.0)
wide_and_empty = torch.mm(torch.ones(0, 0), torch.ones(0, 2**36)).shape
repeated_size = 2 * torch.Size([1])

leaf = torch.ones(4, requires_grad=True)
(slope,) = torch.autograd.grad((leaf.as_strided((2, 2), (1, 1)) ** 3).sum(), leaf, create_graph=True)
slope.sum().backward()
