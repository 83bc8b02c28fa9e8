"""The gradients that flow back through one compiled call."""

from __future__ import annotations

import contextlib
import functools
import zlib
from typing import Any, Callable, Collection, Iterator

import torch

from .observer import Walk, unnoticed


def _tensors_in(value: Any, path: str, depth: int = 3) -> Iterator[tuple[str, Any]]:
    if isinstance(value, torch.Tensor):
        yield path, value
    elif depth and type(value) in (tuple, list, dict):
        for key, part in value.items() if type(value) is dict else enumerate(value):
            if type(key) in (int, str):
                yield from _tensors_in(part, f"{path}[{key!r}]", depth - 1)


def _history(tensor: Any) -> Any:
    with contextlib.suppress(RuntimeError):  # a view whose base was written in another grad mode
        return tensor.grad_fn


def computed_arguments(args: Any, named: Any) -> dict[str, tuple[Any, Any]]:
    """Before a call: the arguments that have a history, each with it."""
    given = [*_tensors_in(args, "args"), *_tensors_in(named, "kwargs")]
    with torch._C.DisableTorchFunction():
        return {path: (tensor, node) for path, tensor in given if (node := _history(tensor))}


class Ends:
    """After a call: where gradients may enter it and where they leave, by path."""

    def __init__(self, walk: Walk, computed: dict[str, tuple[Any, Any]]) -> None:
        older = [node for _, node in computed.values()]
        with torch._C.DisableTorchFunction():
            tensors = {walk.path(node): tensor for node, tensor in walk.differentiable}
            self.leaves = {path: t for path, t in tensors.items() if t.is_leaf}
            self.outputs = {
                path: tensor
                for path, tensor in tensors.items()
                if not tensor.is_leaf and tensor.grad_fn not in older and not _is_older(path)
            }
            self.computed = {path: t for path, (t, node) in computed.items() if _history(t) is node}

    def probe(self, reached: Collection[str]) -> dict[str, Any]:
        """The gradients for made-up ones of the outputs that the program's own backward reached."""
        outputs = {path: self.outputs[path] for path in sorted(reached) if path in self.outputs}
        inputs = {**self.leaves, **self.computed}
        seeds = [torch.Generator().manual_seed(zlib.crc32(path.encode())) for path in outputs]
        tangents = [
            torch.randn(output.shape, generator=seed, dtype=output.dtype)
            for output, seed in zip(outputs.values(), seeds)
        ]
        found = torch.autograd.grad(
            list(outputs.values()), list(inputs.values()), tangents, allow_unused=True
        )
        return {f"{path}.grad": grad for path, grad in zip(inputs, found) if grad is not None}


def _is_older(path: str) -> bool:
    return path.startswith("globals") or path.endswith(".grad")


def _keep_arrival(arrived: dict[str, Any], path: str, position: int, gradients: Any) -> None:
    if type(gradients[position]) is torch.Tensor:
        with unnoticed():
            arrived[f"{path}.grad"] = gradients[position].detach().clone()


class Watch:
    """Lives as long as the call's part of the autograd graph, and is told when that runs."""

    def __init__(self, ends: Ends, on_reach: Callable[[Watch], None], details: Any) -> None:
        self.details = details
        self.reached: set[str] = set()
        self._on_reach = on_reach
        self._leaves = ends.leaves
        self._arrived: dict[str, Any] = {}
        self._edges: dict[str, tuple[Any, int]] = {}
        self._handles = []
        with torch._C.DisableTorchFunction():
            for path, tensor in ends.computed.items():
                self._edges[path] = (tensor.grad_fn, tensor.output_nr)
                keep = functools.partial(_keep_arrival, self._arrived, path, tensor.output_nr)
                self._handles.append(tensor.grad_fn.register_prehook(keep))
            for path, tensor in ends.outputs.items():
                reach = functools.partial(self._reach, path, tensor.output_nr)
                tensor.grad_fn.register_prehook(reach)

    def __del__(self) -> None:
        for handle in self._handles:
            handle.remove()

    def _reach(self, path: str, position: int, gradients: Any) -> None:
        if gradients[position] is not None:
            self.reached.add(path)
            self._on_reach(self)

    def gradients(self, returned: list[tuple[Any, Any]] | None) -> dict[str, Any]:
        """Those that a backward pass left, or that it returned for these inputs."""
        found = dict(self._arrived)
        self._arrived.clear()
        with unnoticed():
            if returned is None:
                found.update({f"{path}.grad": leaf.grad for path, leaf in self._leaves.items()})
            names: dict[Any, str] = {id(leaf): path for path, leaf in self._leaves.items()}
            names.update({edge: path for path, edge in self._edges.items()})
            for tensor, grad in returned or ():
                if isinstance(tensor, torch.Tensor):
                    path = names.get(id(tensor)) or names.get((tensor.grad_fn, tensor.output_nr))
                    found.update({f"{path}.grad": grad} if path else {})
        return {path: found[path] for path in sorted(found) if found[path] is not None}


for _hook in (_keep_arrival, Watch._reach):  # backward may run inside a compiled call
    torch._dynamo.eval_frame.skip_code(_hook.__code__)
