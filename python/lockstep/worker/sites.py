"""Where a compiled call was made, and what belongs to it."""

from __future__ import annotations

import collections
import dis
import functools
import os
import sys
import threading
import types
import weakref
from typing import Any, Callable, Iterator

import torch

from .failures import WORKER_FOLDER
from .hosting import is_users_file
from .wire import Message

_NOT_CALLERS = (WORKER_FOLDER, os.path.dirname(torch.__file__) + os.sep)


def _frames() -> Iterator[types.FrameType]:
    frame: types.FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame
        frame = frame.f_back


def is_recomputing() -> bool:
    """Checkpointing runs a call again during backward, and stops it as soon as it can."""
    in_backward = torch._C._current_graph_task_id() != -1
    return in_backward and any(frame.f_code.co_name == "recompute_fn" for frame in _frames())


def _owner(plain: Any) -> Any:
    """The module whose state a call may change, or else the callable itself."""
    holder = plain.__self__ if isinstance(plain, types.MethodType) else plain
    return holder if isinstance(holder, torch.nn.Module) else plain


@functools.lru_cache(maxsize=256)
def _globals_of(code: types.CodeType) -> list[str]:
    names = [step.argval for step in dis.get_instructions(code) if step.opname.endswith("_GLOBAL")]
    inner = [constant for constant in code.co_consts if isinstance(constant, types.CodeType)]
    return names + [name for constant in inner for name in _globals_of(constant)]


def variables_of(plain: Any, args: Any, named: Any, result: list[Any]) -> dict[str, Any]:
    """As `core::Snapshot` lists them. `result` is empty if the call raised."""
    owner = _owner(plain)
    is_module = isinstance(owner, torch.nn.Module)
    variables = {"result": result[0]} if result else {}
    variables.update({"args": args, "kwargs": named, "module" if is_module else "function": owner})
    function = getattr(plain, "__func__", plain) if not is_module else type(owner).forward
    if isinstance(function, types.FunctionType) and (
        function.__module__ == "__main__" or is_users_file(function.__code__.co_filename)
    ):
        space = function.__globals__
        names = [name for name in _globals_of(function.__code__) if name in space]
        variables["globals"] = {
            name: space[name]
            for name in names
            if type(space[name]) is not types.ModuleType and not name.startswith("_")
        }
    return variables


class Sites:
    def __init__(self, filename: str) -> None:
        self._filename = filename
        self._ordinals: collections.Counter[str] = collections.Counter()
        self.calls = 0
        self.last_module: Callable[[], Any] = lambda: None  # a weak reference

    def next_call(self, plain: Any, is_hooked: bool) -> Message:
        """A `core::Call`."""
        owner = _owner(plain)
        is_function = isinstance(owner, (types.FunctionType, types.MethodType))
        is_function |= isinstance(owner, types.BuiltinFunctionType)
        callee = owner.__name__ if is_function else type(owner).__name__
        self.calls += 1
        self.last_module = (
            weakref.ref(owner) if isinstance(owner, torch.nn.Module) else lambda: None
        )
        self._ordinals[callee] += 1
        places = ((frame.f_code.co_filename, frame.f_lineno) for frame in _frames())
        file, line = next((at for at in places if not at[0].startswith(_NOT_CALLERS)), ("", 0))
        own = (
            line
            if file == self._filename
            else next((at[1] for at in places if at[0] == self._filename), 0)
        )
        return {
            "number": self.calls,
            "callee": callee,
            "ordinal": self._ordinals[callee],
            "file": "" if file == self._filename else file,
            "line": line,
            "source_line": own,
            "backward": 0,
            "is_unreliable": is_hooked or threading.current_thread() is not threading.main_thread(),
        }
