"""Stands between the stages of a back end, to take its own part out or to get at its graphs."""

from __future__ import annotations

import contextlib
import copy
import functools
import sys
from typing import Any, Callable, Iterator, Sequence
from unittest import mock

import torch
from torch._dynamo.backends.common import aot_autograd
from torch._dynamo.backends.registry import lookup_backend
from torch._functorch import aot_autograd as functorch_aot

# A graph, what compiles it, and whether it is a backward one; to what runs in its place.
Intercept = Callable[[Any, Any, bool], Any]

_COMPILERS = ("fw_compiler", "bw_compiler", "inference_compiler")


def _boxed(function: Any) -> Any:
    return functorch_aot.make_boxed_func(function)


@contextlib.contextmanager
def _replacing_aot(replacement: Callable[..., Any]) -> Iterator[None]:
    """Wherever AOTAutograd's entry has been imported. `replacement` also gets the real one."""
    real = functorch_aot.aot_module_simplified

    def entry(graph: Any, inputs: Any, *compilers: Any, **options: Any) -> Any:
        return replacement(real, graph, inputs, {**dict(zip(_COMPILERS[:2], compilers)), **options})

    with contextlib.ExitStack() as patches:
        for module in list(sys.modules.values()):
            if getattr(module, "__dict__", {}).get("aot_module_simplified") is real:
                patches.enter_context(mock.patch.object(module, "aot_module_simplified", entry))
        yield


def passing_through(backend: Any) -> Any:
    """A back end of the same kind that runs each graph as it is."""

    def compile_graph(graph: Any, inputs: Sequence[Any]) -> Any:
        asked: list[dict[str, Any]] = []

        def note(real: Any, given: Any, _: Any, options: dict[str, Any]) -> Any:
            asked.append(options)
            return given.forward

        with _replacing_aot(note), contextlib.suppress(Exception):
            lookup_backend(backend)(copy.deepcopy(graph), inputs)
        if not asked:
            return graph.forward
        # Its decompositions are its own work, and so is a partitioner that is not PyTorch's.
        kept = {
            name: value
            for name, value in asked[0].items()
            if name == "keep_inference_input_mutations"
            or (name == "partition_fn" and getattr(value, "__module__", "").startswith("torch."))
        }
        return aot_autograd(fw_compiler=lambda part, _: _boxed(part.forward), **kept)(graph, inputs)

    return compile_graph


def _whole(backend: Any, graph: Any, inputs: Sequence[Any]) -> Any:
    """Compiles as if Dynamo had just captured the graph."""
    for node in graph.graph.nodes:
        node.meta = {}  # with sizes that were symbols in another trace
    compiled = lookup_backend(backend)(graph, list(inputs))
    return lambda *args: compiled(*args)  # it may bear the mark of a boxed function that it wraps


def at_aten_graphs(backend: Any, intercept: Intercept) -> Any:
    """Inductor's are taken before its decompositions, so that they name the program's operators."""

    def stand_in(compiler: Any, name: str) -> Any:
        return lambda graph, _: _boxed(intercept(graph, compiler, name == "bw_compiler"))

    if backend == "inductor":
        compilers = {
            name: stand_in(functools.partial(_whole, backend), name) for name in _COMPILERS
        }
        return aot_autograd(**compilers, keep_inference_input_mutations=True)

    def replace(real: Any, graph: Any, inputs: Any, options: dict[str, Any]) -> Any:
        own = {name: options.get(name) or options["fw_compiler"] for name in _COMPILERS}
        return real(graph, inputs, **{**options, **{n: stand_in(c, n) for n, c in own.items()}})

    def compile_graph(graph: Any, inputs: Sequence[Any]) -> Any:
        with _replacing_aot(replace):
            return lookup_backend(backend)(graph, inputs)

    return compile_graph


def at_dynamo_graphs(backend: Any, intercept: Intercept) -> Any:
    return lambda graph, _: intercept(graph, functools.partial(_whole, backend), False)


def run_compiled(compiler: Any, graph: Any, inputs: list[Any]) -> Any:
    with torch.random.fork_rng([]):
        compiled = compiler(graph, list(inputs))
    is_boxed = getattr(compiled, "_boxed_call", False)
    return compiled(list(inputs)) if is_boxed else compiled(*inputs)
