"""Finds the outputs of an exported program for which a compiler may choose other values."""

from __future__ import annotations

import contextlib
import copy
import re
from typing import Any

import torch
from torch.utils import _pytree as pytree
from torch.utils._python_dispatch import TorchDispatchMode

from .reach import bytes_of
from .tracing import Trace, copy_of, same_draws

# The results that, all negated, are as right as before.
_FREE_FACTORS = {
    "_linalg_svd": (0, 2),
    "_linalg_eigh": (1,),
    "linalg_eig": (1,),
    "linalg_qr": (0, 1),
}
_FACTORIZATION = re.compile(r"aten\.(_?linalg_)?(svd|eigh?|qr)\.")


def random_outputs(trace: Trace) -> set[int]:
    """Those that a random draw goes into."""
    with same_draws():
        graph = trace.program.run_decompositions({}).graph
    drawn: set[Any] = set()
    for node in graph.nodes:
        if _draws(node) or drawn.intersection(node.all_input_nodes):
            drawn.add(node)
    outputs = graph.output_node().args[0][-len(trace.program.graph.output_node().args[0]) :]
    nodes = [node for node in outputs if isinstance(node, torch.fx.Node)]
    return {i for i, node in enumerate(nodes) if node in drawn}


def _draws(node: Any) -> bool:
    if node.op == "get_attr":  # a branch or a loop's body
        inner = getattr(getattr(node.graph.owning_module, node.target, None), "graph", None)
        return inner is not None and any(map(_draws, inner.nodes))
    if torch.Tag.nondeterministic_seeded not in getattr(node.target, "tags", ()):
        return False
    schema = node.target._schema.arguments
    given = {x.name: x.default_value for x in schema}
    given.update({**dict(zip(given, node.args)), **node.kwargs})
    switches = ("train", "training", "dropout_p", "dropout")
    return all(given[name] or given[name] is None for name in switches if name in given)


class _OtherSigns(TorchDispatchMode):  # type: ignore[misc]
    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        for index in _FREE_FACTORS.get(func.overloadpacket.__name__, ()):
            result[index].neg_()
        return result


def outputs_with_free_signs(trace: Trace, inputs: list[Any]) -> set[int]:
    """Those that change with the signs of a factorization's vectors, as its product does not.

    It is asked for each call, since a zero input hides the dependence.
    """
    if not any(_FACTORIZATION.match(str(node.target)) for node in trace.program.graph.nodes):
        return set()

    def outputs(mode: Any) -> list[Any]:
        module = copy.deepcopy(trace.program.module())
        with same_draws(), mode:
            returned = module(*map(copy_of, inputs))
        return [torch.as_tensor(x) for x in trace.outputs_among(pytree.tree_leaves(returned))]

    pairs = zip(outputs(contextlib.nullcontext()), outputs(_OtherSigns()))
    # Adding zero makes -0.0 a 0.0.
    return {
        i for i, (x, y) in enumerate(pairs) if not torch.equal(bytes_of(x + 0), bytes_of(y + 0))
    }
