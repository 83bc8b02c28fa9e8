"""A torch.compile back end with a bug, for Lockstep to find."""

from __future__ import annotations

import operator
from typing import Any, Callable

import torch


def fold_constants(graph: torch.fx.GraphModule, example_inputs: list[Any]) -> Callable[..., Any]:
    for node in graph.graph.nodes:
        if node.target is operator.mul and node.args[1] == 1:
            node.replace_all_uses_with(node.args[0])  # wrong: x * 1 is a new tensor
    graph.recompile()
    forward: Callable[..., Any] = graph.forward
    return forward
