import torch
from torch import nn

log = []


class Scale(nn.Module):
    def forward(self, x, by=2, fail=False):
        if fail:
            raise ValueError
        return x * by


scale = Scale()
scale.register_forward_pre_hook(lambda module, args: log.append("pre") or args[0] + 1)
scale.register_forward_pre_hook(lambda m, args, kwargs: (args, {**kwargs, "by": 5}), prepend=True, with_kwargs=True)
handle = scale.register_forward_hook(lambda module, args, kwargs, out: out + kwargs["by"], with_kwargs=True)
scale.register_forward_hook(lambda module, args, out: log.append(out), always_call=True)
everywhere = nn.modules.module.register_module_forward_hook(lambda module, args, out: log.append("global"))
first = scale(torch.ones(2))
try:
    scale(torch.ones(2), fail=True)
except ValueError:
    log.append("raised")
handle.remove()
everywhere.remove()
second = scale(torch.ones(2))

back = Scale()
back.register_full_backward_pre_hook(lambda module, grads: (grads[0] * 3,))
back.register_full_backward_hook(lambda module, inputs, outputs: log.append((inputs, outputs)) or (inputs[0] + 1, None))
leaf = torch.ones(2, requires_grad=True)
back(leaf, 4).sum().backward()
linear = nn.Linear(2, 1)
linear.register_full_backward_hook(lambda module, inputs, outputs: log.append((inputs, outputs)))
linear(torch.ones(2)).backward()


def hooked_around_an_untracked_write(leaf):
    view = leaf[:]
    view.register_hook(lambda grad: grad * 3)
    with torch.no_grad():
        view.add_(1)
    view.register_hook(lambda grad: grad * 2)
    return view.sum()


behind_a_stale_view = torch.ones(2, requires_grad=True)
hooked_around_an_untracked_write(behind_a_stale_view).backward()
assert behind_a_stale_view.grad.tolist() == [1, 1]
