import torch

log = []
other = torch.ones(2)


def sharing(hook):
    """The two gradients are slices of one tensor, unless a leaf had to copy its own."""
    hooked = torch.ones(2, requires_grad=True)
    plain = torch.ones(2, requires_grad=True)
    hooked.register_hook(hook)
    (torch.cat([hooked, plain]) * 2).sum().backward()
    return hooked, plain


ignored = sharing(lambda grad: None)
returned = sharing(lambda grad: grad)
viewed = sharing(lambda grad: grad.view(2))
replaced = sharing(lambda grad: grad * 2)
copied = sharing(lambda grad: log.append(("copy", grad.clone())))
detached = sharing(lambda grad: log.append(grad.detach()))
kept = sharing(log.append)
kept_in_a_tuple = sharing(lambda grad: log.append(("kept", grad)))
kept_in_a_dict = sharing(lambda grad: log.append({"kept": grad}))
kept_as_a_gradient = sharing(lambda grad: setattr(other, "grad", grad))


def returning_an_earlier_gradient():
    early = torch.ones(2, requires_grad=True)
    late = torch.ones(2, requires_grad=True)
    late.register_hook(lambda grad: early.grad)
    (late * 2 + early * 3).sum().backward()
    return early, late


held_by_another_leaf = returning_an_earlier_gradient()


class Blocked(torch.autograd.Function):
    @staticmethod
    def forward(ctx, t):
        return t.clone()

    @staticmethod
    def backward(ctx, grad):
        return None


def survives_a_missing_gradient_once_freed(result):
    result.sum().backward()
    try:
        Blocked.apply(result).sum().backward()
    except RuntimeError:
        return False
    return True


freed_leaf = torch.ones(2, requires_grad=True)
assert survives_a_missing_gradient_once_freed(freed_leaf + freed_leaf)
assert not survives_a_missing_gradient_once_freed(freed_leaf * freed_leaf)

accumulated = []
starved = torch.ones(2, requires_grad=True)
starved.register_post_accumulate_grad_hook(lambda leaf: accumulated.append(leaf.grad))
Blocked.apply(starved).sum().backward()
before_freezing = starved * 2
starved.requires_grad_(False)
before_freezing.sum().backward()
assert accumulated == [None, None]


def survives_a_missing_gradient_once_written(function):
    operand = torch.ones(2)
    result = function(torch.ones(2, requires_grad=True), operand)
    operand.add_(1)
    try:
        Blocked.apply(result).sum().backward()
    except RuntimeError:
        return False
    return True


assert survives_a_missing_gradient_once_written(torch.add)
assert not survives_a_missing_gradient_once_written(torch.mul)


class Dirtying(torch.autograd.Function):
    @staticmethod
    def forward(ctx, value):
        ctx.mark_dirty(value)
        return value

    @staticmethod
    def backward(ctx, grad):
        return grad


def retained_gradient_after(write):
    derived = torch.ones(2, requires_grad=True) * 2
    derived.retain_grad()
    derived.sum().backward()
    torch.compile(write)(derived)
    return derived.grad


assert retained_gradient_after(lambda t: Dirtying.apply(t)) is None
assert retained_gradient_after(lambda t: t.add_(1)).tolist() == [1, 1]
