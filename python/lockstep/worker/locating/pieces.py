"""Cuts a run of nodes out of a graph, with the inputs that eager gives it."""

from __future__ import annotations

import operator
from typing import Any, Sequence

import torch
from torch.fx import Graph, GraphModule, Interpreter, Node
from torch.utils._pytree import tree_leaves

Unit = Sequence[Node]  # an operator, and the nodes that pick its results


def units_of(module: Any) -> list[list[Node]]:
    units: dict[Node, list[Node]] = {}
    for node in module.graph.nodes:
        if not node.op.startswith("call_"):
            continue
        source = node.args[0] if node.target is operator.getitem else None
        value = source and source.meta.get("val", source.meta.get("example_value"))
        if source in units and isinstance(value, (tuple, list)):
            units[source].append(node)
        else:
            units[node] = [node]
    return list(units.values())


def _values_before(module: Any, inputs: Sequence[Any], units: Sequence[Unit]) -> dict[Node, Any]:
    interpreter = Interpreter(module, garbage_collect_values=False)
    nodes = list(module.graph.nodes)
    interpreter.env = dict(zip([node for node in nodes if node.op == "placeholder"], inputs))
    for node in [node for node in nodes if node.op == "get_attr"] + [n for u in units for n in u]:
        interpreter.env[node] = interpreter.run_node(node)
    values: dict[Node, Any] = interpreter.env
    return values


class Piece:
    """Units `first` to `last`, that one left out. Its results are all that later nodes use."""

    def __init__(
        self, module: Any, inputs: Sequence[Any], first: int, last: int, taps: Sequence[int] = ()
    ) -> None:
        units = units_of(module)
        values = _values_before(module, inputs, units[:first])
        nodes = [node for unit in units[first:last] for node in unit]
        inside = set(nodes)
        graph = Graph()
        copies: dict[Node, Any] = {}
        self.inputs: list[Any] = []

        def outside(node: Node) -> Any:
            value = values[node]
            if isinstance(value, GraphModule):  # a branch or a loop's body
                return graph.node_copy(node)
            if not isinstance(value, torch.Tensor):
                return value
            self.inputs.append(value)
            placeholder = graph.placeholder(f"x{len(self.inputs) - 1}")
            placeholder.meta = {key: node.meta[key] for key in ("val",) if key in node.meta}
            return placeholder

        used = [source for node in nodes for source in node.all_input_nodes if source not in inside]
        for source in sorted(dict.fromkeys(used), key=lambda n: isinstance(values[n], GraphModule)):
            copies[source] = outside(source)
        for node in nodes:
            copies[node] = graph.node_copy(node, copies.__getitem__)
        results = [node for node in nodes if not inside.issuperset(node.users) or not node.users]
        if taps:
            results = [units[tap][min(1, len(units[tap]) - 1)] for tap in taps]
        results = [node for node in results if _may_be_tensor(node) or taps]
        graph.output(tuple(copies[node] for node in results))
        self.module = GraphModule(module, graph)


def _may_be_tensor(node: Node) -> bool:
    value = node.meta.get("val", node.meta.get("example_value"))
    return any(isinstance(part, torch.Tensor) for part in tree_leaves(value))
