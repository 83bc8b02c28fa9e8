import torch
from torch.utils._pytree import tree_map_only


class Tagged(torch.Tensor):
    pass


class Boxed(torch.Tensor):
    def __new__(cls, payload):
        return torch.Tensor._make_wrapper_subclass(cls, payload.shape, dtype=payload.dtype)

    def __init__(self, payload):
        self.payload = payload

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        plain = tree_map_only(cls, lambda t: t.payload, args)
        return tree_map_only(torch.Tensor, cls, func(*plain, **(kwargs or {})))


class Same(torch.autograd.Function):
    @staticmethod
    def forward(ctx, value):
        return value

    @staticmethod
    def backward(ctx, grad):
        return grad


def fails(action):
    try:
        action()
    except RuntimeError:
        return True
    return False


tagged = torch.ones(2).as_subclass(Tagged)
inner_type_survives = Boxed(tagged) + 1
returned_input_keeps_type = Same.apply(tagged)

bias_cannot_grow_result = fails(
    lambda: torch.nn.functional.linear(Boxed(torch.ones(2)), torch.ones(2, 2), torch.ones(2, 2)))

leaf_view = torch.ones(4)[:2].requires_grad_()
write_through_leaf_view = fails(lambda: leaf_view[0].add_(1))

base = torch.ones(2, requires_grad=True)
outlives_requires_grad = base[:]
base.requires_grad_(False).add_(1)

expanded_out_is_not_resized = fails(lambda: torch.add(torch.ones(1, 3), 4, out=torch.ones(1).expand(3)))

seen = []
source = torch.ones(2, requires_grad=True)
hooked_twice = source.clone()
hooked_twice.register_hook(lambda grad: seen.append(grad * 1))
hooked_twice.mul_(3).register_hook(lambda grad: seen.append(grad + 0))
hooked_twice.sum().backward()

rebased = torch.ones(2, requires_grad=True)
rebased.register_hook(lambda grad: grad)
rebased.requires_grad_(False).add_(source).detach_()

saved_then_detached = source * 2
square = saved_then_detached * saved_then_detached
saved_then_detached.detach_()
backward_misses_its_history = fails(lambda: square.sum().backward())

operand = torch.ones(2, 3)
assert fails(lambda: torch.mul(operand, operand, out=operand.t()))
assert fails(lambda: torch.neg(operand, out=operand[0]))

assert fails(lambda: torch.nn.functional.linear(torch.ones(2), torch.ones(2), torch.ones(1)))


class ReturnsItsContext(torch.autograd.Function):
    @staticmethod
    def forward(ctx, value):
        return ctx


context = ReturnsItsContext.apply(operand)
