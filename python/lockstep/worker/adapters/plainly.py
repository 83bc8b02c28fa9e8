"""What a stand-alone script holds in place of the exporter, if it needs only one result."""

from __future__ import annotations

from typing import Any

import torch
from torch.utils import _pytree as pytree


def export_and_run(adapter: Any, function: Any, /, *args: Any, **kwargs: Any) -> Any:
    leaves, structure = pytree.tree_flatten((args, kwargs))
    inputs = [x.detach() for x in leaves if torch.is_tensor(x)]
    if getattr(adapter, "contiguous", False):
        inputs = [x.contiguous() for x in inputs]
    layers = [x for x in (function, *globals().values()) if isinstance(x, torch.nn.Module)]
    returned: list[Any] = []

    def refilled(parts: Any, tensors: Any, shape: Any) -> Any:
        rest = iter(tensors)
        return pytree.tree_unflatten(
            [next(rest) if torch.is_tensor(x) else x for x in parts], shape
        )

    class Call(torch.nn.Module):  # type: ignore[misc]
        def forward(self, *tensors: Any) -> Any:
            args, kwargs = refilled(leaves, tensors, structure)
            returned[:] = pytree.tree_flatten(function(*args, **kwargs))
            return tuple(x for x in returned[0] if torch.is_tensor(x))

    call = Call()
    call.layers = torch.nn.ModuleList(layers)
    run = adapter.compile(torch.export.export(call, tuple(inputs), strict=False))
    outputs = [torch.as_tensor(x) for x in pytree.tree_leaves(run(*inputs))]
    return refilled(returned[0], outputs, returned[1])
