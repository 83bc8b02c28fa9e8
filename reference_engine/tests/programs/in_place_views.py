import torch

weights = torch.arange(6.0).reshape(3, 2)


def tracked():
    leaf = torch.ones(2, 3, requires_grad=True)
    return leaf, leaf * 1


def transposed_loss(tensor):
    return (tensor.t_() * weights).sum()


def through_a_view():
    leaf, base = tracked()
    history = base.grad_fn
    transposed_loss(base[:]).backward()
    assert base.grad_fn is history
    return leaf.grad


assert through_a_view().tolist() == weights.t().tolist()

_, retaining = tracked()
retaining.retain_grad()
transposed_loss(retaining).backward()
assert retaining.grad.shape == (2, 3)


def shapes_that_hooks_see(write):
    seen = []
    _, hooked = tracked()
    hooked.register_hook(lambda grad: seen.append(("early", len(grad))))
    write(hooked)
    loss = transposed_loss(hooked)
    hooked.register_hook(lambda grad: seen.append(("late", len(grad))))
    return loss, seen


joined, joined_log = shapes_that_hooks_see(lambda t: None)
apart, apart_log = shapes_that_hooks_see(lambda t: t.mul_(2))
(joined + apart).backward()
assert joined_log == [("early", 2), ("late", 2)]
assert apart_log == [("late", 3), ("early", 2)]


def written_view_of_a_leaf_view():
    window = torch.ones(3)[1:].requires_grad_()
    view = window[:]
    view.detach().add_(1)
    return window, view.sum()


window, total = written_view_of_a_leaf_view()
total.backward()
assert window.grad is None
