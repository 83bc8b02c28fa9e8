"""What a node is called, and the module and source line that it came from."""

from __future__ import annotations

import os
import re
from typing import Any, Mapping

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from ..wire import Message
from .pieces import Piece

_TORCH = os.path.dirname(torch.__file__) + os.sep


def _module_of(node: Any, names: Mapping[str, str]) -> str:
    stack = node.meta.get("nn_module_stack") or node.meta.get("fwd_nn_module_stack")
    if not stack:
        return ""
    key, (path, _) = list(stack.items())[-1]
    if (identity := key.partition("@")[0]) in names:
        return names[identity]
    # Of a module that a function uses: the path from the variable that holds it.
    path = re.sub(r"(\._modules)?\['?(\w+)'?\]", r".\2", path)
    return ".".join(path.split(".")[2:])


def _name_of(node: Any) -> str:
    if isinstance(node.target, torch._ops.OpOverload):
        return str(node.target)
    return f"Tensor.{node.target}" if node.op == "call_method" else _function_name(node.target)


def _function_name(function: Any) -> str:
    home = getattr(function, "__module__", None) or "torch"
    return f"{home.lstrip('_')}.{getattr(function, '__name__', function)}"


def describe(node: Any, names: Mapping[str, str], program: str) -> Message:
    """`names` has those of `named_modules()`, by id. The program's own file is left empty."""
    frames = re.findall(r'File "(.*?)", line (\d+)', node.meta.get("stack_trace") or "")
    file, line = next((at for at in frames[::-1] if not at[0].startswith(_TORCH)), ("", 0))
    return {
        "operator": _name_of(node),
        "module": _module_of(node, names),
        "file": "" if file == program else file,
        "line": int(line),
    }


class _Listing(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.operators: list[Any] = []

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        self.operators.append(func)
        return func(*args, **(kwargs or {}))


def aten_operator(piece: Piece) -> str:
    """The one ATen operator that does a piece's work, if there is just one."""
    with _Listing() as listing:
        piece.module(*piece.inputs)
    working = [func for func in listing.operators if not func.is_view] or listing.operators
    return str(working[0]) if len(set(working)) == 1 else ""
