"""The lines of Dynamo and AOTAutograd that a program runs."""

from __future__ import annotations

import contextlib
import os
import sys
import types
from typing import Any, Iterator, Set, Tuple

import torch

_TORCH = os.path.dirname(torch.__file__)
_FOLDERS = tuple(f"{_TORCH}/{name}/" for name in ("_dynamo", "_functorch", "_subclasses"))

_Seen = Set[Tuple[types.CodeType, int]]


@contextlib.contextmanager
def _traced(seen: _Seen) -> Iterator[None]:
    def on_line(frame: types.FrameType, event: str, _: Any) -> Any:
        seen.add((frame.f_code, frame.f_lineno))
        return on_line

    def on_call(frame: types.FrameType, event: str, _: Any) -> Any:
        return on_line if frame.f_code.co_filename.startswith(_FOLDERS) else None

    for tracer in (on_line, on_call):
        torch._dynamo.eval_frame.skip_code(tracer.__code__)
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(None)


@contextlib.contextmanager
def _monitored(seen: _Seen) -> Iterator[None]:
    """From Python 3.12. Each line is reported once, which costs far less."""
    monitoring = vars(sys)["monitoring"]
    tool, events = monitoring.COVERAGE_ID, monitoring.events

    def on_line(code: types.CodeType, line: int) -> Any:
        seen.add((code, line))
        return monitoring.DISABLE

    def on_call(code: types.CodeType, _: int) -> Any:
        if code.co_filename.startswith(_FOLDERS):
            monitoring.set_local_events(tool, code, events.LINE)
        return monitoring.DISABLE

    monitoring.use_tool_id(tool, "lockstep")
    for event, callback in ((events.LINE, on_line), (events.PY_START, on_call)):
        torch._dynamo.eval_frame.skip_code(callback.__code__)
        monitoring.register_callback(tool, event, callback)
    monitoring.set_events(tool, events.PY_START)
    try:
        yield
    finally:
        monitoring.set_events(tool, 0)
        monitoring.register_callback(tool, events.LINE, None)


@contextlib.contextmanager
def lines_run(into: list[str]) -> Iterator[None]:
    """Each is like "torch/_dynamo/guards.py:GuardBuilder.get 412". Once in a process."""
    seen: _Seen = set()
    try:
        with (_monitored if hasattr(sys, "monitoring") else _traced)(seen):
            yield
    finally:
        for code, line in seen:
            name = getattr(code, "co_qualname", code.co_name).partition(".<locals>")[0]
            into.append(f"torch{code.co_filename[len(_TORCH) :]}:{name} {line}")
