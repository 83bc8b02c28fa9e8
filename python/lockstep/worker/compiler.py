"""Finds the target's compiler, and counts what it does."""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import pkgutil
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable, Iterator
from unittest import mock

import torch
import torch._dynamo
import torch._inductor.config
from torch._dynamo.output_graph import OutputGraph

from . import adapters, kernels, shortcuts
from .adapters.stages import exporter_at
from .locating.back_ends import passing_through
from .wire import Message

_MOST_GRAPHS_KEPT = 8
_WITHOUT_INDUCTOR = ("", "eager", "aot_eager")
_GRAPH_CACHES = (
    ("torch._inductor.codecache", "FxGraphCache"),
    ("torch._functorch._aot_autograd.autograd_cache", "AOTAutogradCache"),
)


def _resolve(settings: Message, note_fallback: Callable[[str], None]) -> Any:
    backend = settings["backend"]
    if backend and settings["stand_in"]:
        home = f"{adapters.__name__}.compilers.{settings['stand_in']}"
        return importlib.import_module(home).backend(note_fallback)
    if ":" not in backend:
        return backend
    module, _, name = backend.partition(":")
    return functools.reduce(getattr, name.split("."), importlib.import_module(module))


def prepare(settings: Message) -> None:
    """Fails if there is no such back end or adapter."""
    backend = settings["backend"]
    if settings["adapter"]:
        adapters.load(settings["adapter"])
    resolved = _resolve(settings, print)
    if not isinstance(resolved, str):
        if not callable(resolved):
            raise TypeError(f"{backend} is not a function")
    elif backend and backend not in torch._dynamo.list_backends(exclude_tags=()):
        known = ", ".join(torch._dynamo.list_backends() + ["eager", "aot_eager"])
        raise LookupError(f"no back end is registered as {backend!r}; there are {known}")
    if backend not in _WITHOUT_INDUCTOR:
        importlib.import_module("torch._inductor.compile_fx")
    torch._inductor.config.fallback_random = True  # the same random draws as eager


def apply_setting(name: str, value: str) -> None:
    owner, _, attribute = name.rpartition(".")
    holder = pkgutil.resolve_name(owner)
    getattr(holder, attribute)  # a misspelt name must not become a new attribute
    setattr(holder, attribute, eval(value, {"torch": torch}))


@contextlib.contextmanager
def own_graph_caches() -> Iterator[None]:
    """Inductor's graph caches stay on, since they have bugs too, but no program sees another's.

    Compiled kernels are keyed by their whole source, and stay shared.
    """
    scratch = Path(__file__).parent
    with tempfile.TemporaryDirectory(dir=scratch) as folder, contextlib.ExitStack() as patches:
        for module, name in _GRAPH_CACHES:
            cache = getattr(sys.modules.get(module), name, None)
            if cache is not None:
                place = staticmethod(functools.partial(os.path.join, folder, name))
                patches.enter_context(mock.patch.object(cache, "_get_tmp_dir", place))
        yield


class Compiler:
    """The target's compiler while one program runs."""

    def __init__(self, settings: Message, stage: str, keep_graphs: bool) -> None:
        self._fallbacks: dict[str, None] = {}
        self.backend = _resolve(settings, self._fallbacks.setdefault)
        self.exporter = exporter_at(settings["adapter"], stage) if settings["adapter"] else None
        if self.exporter:
            self.exporter.on_export = lambda program: self._keep(program.graph_module)
        elif stage:
            self.backend = passing_through(self.backend) if stage == "aot_autograd" else stage
        self._stage = stage
        self._graphs_run = 0
        self._keep_graphs = keep_graphs
        self._graph_count = 0
        self._cache_hits = 0
        self._graphs: list[str] = []

    @property
    def graphs_run(self) -> int:
        return self.exporter.graphs_run if self.exporter else self._graphs_run

    def _keep(self, graph: Any) -> None:
        if self._keep_graphs and len(self._graphs) < _MOST_GRAPHS_KEPT:
            self._graphs.append(graph.code.strip())

    @contextlib.contextmanager
    def installed(self, patch_internals: bool, turn: kernels.Turn | None) -> Iterator[None]:
        torch._dynamo.utils.counters.clear()
        with contextlib.ExitStack() as patches:
            if self.exporter or self.backend not in _WITHOUT_INDUCTOR:
                patches.enter_context(own_graph_caches())
            if patch_internals and self.backend:
                counting = self._counting(OutputGraph.call_user_compiler)
                patches.enter_context(
                    mock.patch.object(OutputGraph, "call_user_compiler", counting)
                )
                patches.enter_context(shortcuts.taken())
                patches.enter_context(kernels.batched(turn))
            yield

    def _counting(self, call_backend: Callable[..., Any]) -> Callable[..., Any]:
        def compile_graph(output: Any, graph: Any, *rest: Any) -> Any:
            self._keep(graph)
            compiled = call_backend(output, graph, *rest)
            self._graph_count += 1
            has_run = False

            def run_graph(*inputs: Any, **named: Any) -> Any:
                nonlocal has_run
                self._cache_hits += has_run
                self._graphs_run += 1
                has_run = True
                return compiled(*inputs, **named)

            return run_graph

        return compile_graph

    def report(self) -> Message:
        exporter = self.exporter
        return {
            "graphs": exporter.graphs if exporter else self._graph_count,
            "breaks": sum(torch._dynamo.utils.counters["graph_break"].values()),
            "cache_hits": exporter.cache_hits if exporter else self._cache_hits,
            "not_compared": sorted(exporter.not_compared) if exporter else [],
            "fallbacks": [] if self._stage else list(self._fallbacks),
            "graph_texts": self._graphs,
        }
