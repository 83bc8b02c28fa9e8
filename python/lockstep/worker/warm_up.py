"""Exercises PyTorch once, so that its lazy imports and tables are not rebuilt in every fork."""

from __future__ import annotations

import contextlib

import torch
import torch._dynamo

from . import adapters, shortcuts

_PROGRAM = """
import collections, dataclasses, torch
from torch.utils._pytree import tree_map_only

class Box(torch.Tensor):
    def __new__(cls, inner):
        return torch.Tensor._make_wrapper_subclass(cls, inner.shape, dtype=inner.dtype)
    def __init__(self, inner):
        self.inner = inner
    def __repr__(self):
        return "Box"
    def __tensor_flatten__(self):
        return ["inner"], None
    @staticmethod
    def __tensor_unflatten__(parts, meta, size, stride):
        return Box(parts["inner"])
    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        result = func(*tree_map_only(Box, lambda t: t.inner, args), **(kwargs or {}))
        return tree_map_only(torch.Tensor, Box, result)

net = torch.nn.Linear(2, 2)
log = []
net.register_forward_hook(lambda module, args, result: log.append(result))

@compiled
def train(x, total):
    total.view(-1).add_(1)
    return net(x).sum()

@compiled
def scale(x):
    y = x * 2
    torch._dynamo.graph_break()
    return y[1:]

train(torch.ones(2), torch.ones(2)).backward()
torch.optim.SGD(net.parameters(), lr=1).step()
scale(torch.ones(2))
scale(torch.ones(3))
compiled(lambda x: x + 1)(Box(torch.ones(2)))
"""
_INDUCTOR_PROGRAM = """
compiled(lambda x: (x * x).sum())(torch.ones(2, requires_grad=True)).backward()
"""


def _run(program: str, backend: str) -> None:
    compiled = torch.compile(backend=backend) if backend else lambda function: function
    # A broken compiler is named by the harness's start-up proof, in a process of its own.
    with contextlib.suppress(Exception):
        exec(program, {"__name__": "warm_up", "torch": torch, "compiled": compiled})


def warm_up(backend: str) -> None:
    # Tracing in a CUDA build fakes a GPU where there is none. If autograd started after that, it
    # would start a thread for it, and no fork could differentiate.
    torch.ones(1, requires_grad=True).sum().backward()
    # A user's back end may crash or keep state, so it first runs in a child.
    _run(_PROGRAM, backend if backend in ("", "eager") else "aot_eager")
    if backend == "inductor":
        _run(_INDUCTOR_PROGRAM, backend)
    torch._dynamo.reset()


def warm_up_adapter(target: str) -> None:
    """A user's compiler may crash or keep state, so it first runs in a child."""
    with contextlib.suppress(Exception):
        model = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.ReLU())
        compiled = adapters.compiled(target if adapters.is_ours(target) else "export", model)
        with shortcuts.taken():
            compiled(torch.ones(2, 2))
    torch._dynamo.reset()
