"""Adapters that stand in for a target's own, to test the harness or to get at its graphs."""

from __future__ import annotations

from typing import Any, Callable

import torch
from torch.utils._pytree import tree_leaves

from . import load
from .exporter import Exporter


class _StandIn:
    """Declares what the adapter declares, and compiles in another way."""

    def __init__(self, adapter: Any, compile_program: Callable[[Any], Any]) -> None:
        self._adapter = adapter
        self.compile = compile_program

    def __getattr__(self, name: str) -> Any:
        return getattr(self._adapter, name)


def _planted(adapter: Any) -> Any:
    def compile_program(program: Any) -> Any:
        run = adapter.compile(program)
        return lambda *inputs: [torch.as_tensor(x) + 1000 for x in tree_leaves(run(*inputs))]

    return _StandIn(adapter, compile_program)


def exporter_at(target: str, stage: str) -> Exporter:
    """An earlier stage is held to the target's promises, and to no more."""
    adapter = load(target)
    if stage == "planted":
        return Exporter(_planted(adapter))
    return Exporter(load(stage or target), getattr(adapter, "promises", ()))


def intercepted(adapter: Any, intercept: Callable[[Any, Any, bool], Any]) -> Any:
    """Gives each graph, with its weights as inputs, to `locating.session.GraphSession`."""

    def compile_piece(piece: Any, _: Any) -> Any:
        return lambda *inputs: Exporter(adapter).call(piece, *inputs)

    def compile_program(program: Any) -> Any:
        run = intercept(program.graph_module, compile_piece, False)
        return lambda *inputs: run(*program._graph_module_flat_inputs(inputs, {}))

    return _StandIn(adapter, compile_program)
