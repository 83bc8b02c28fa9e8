"""OpenVINO's back end for torch.compile, which falls back without a word."""

from __future__ import annotations

import functools
import importlib
import inspect
from typing import Any, Callable

import torch

from .openvino import CONFIG, import_openvino


def backend(note: Callable[[str], None] = print) -> Any:
    """Tells `note` of all that OpenVINO does not run itself."""
    import_openvino()
    home = "openvino.frontend.pytorch.torchdynamo"
    theirs: Any = importlib.import_module(f"{home}.backend")
    runner = importlib.import_module(f"{home}.execute").OpenVINOGraphModule
    partition, call = map(inspect.unwrap, (theirs.Partitioner.make_partitions, runner.__call__))

    def instead_of_inductor(graph: Any, inputs: Any) -> Any:
        note("a whole graph, which it would hand to Inductor")
        return graph.forward  # so that no bug of Inductor's passes for OpenVINO's

    @functools.wraps(partition)
    def watched_partition(*args: Any) -> Any:
        module = partition(*args)
        for node in module.graph.nodes:
            if isinstance(node.target, torch._ops.OpOverload):
                note(str(node.target))
        return module

    @functools.wraps(call)
    def watched_call(module: Any, *inputs: Any) -> Any:
        result = call(module, *inputs)
        if module.perm_fallback:
            note("a graph that it failed to compile")
        return result

    theirs.compile_fx = instead_of_inductor
    theirs.Partitioner.make_partitions, runner.__call__ = watched_partition, watched_call
    return lambda graph, inputs: theirs.openvino(graph, inputs, options={"config": dict(CONFIG)})
