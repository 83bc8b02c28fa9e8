"""The lines of Dynamo and AOTAutograd that a program runs."""

from __future__ import annotations

import contextlib
import os
import sys
import types
from typing import Any, Iterator

import torch

_TORCH = os.path.dirname(torch.__file__)
_FOLDERS = tuple(f"{_TORCH}/{name}/" for name in ("_dynamo", "_functorch", "_subclasses"))


@contextlib.contextmanager
def lines_run(into: list[str]) -> Iterator[None]:
    """Each is like "torch/_dynamo/guards.py:GuardBuilder.get 412"."""
    seen: set[tuple[types.CodeType, int]] = set()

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
        for code, line in seen:
            name = getattr(code, "co_qualname", code.co_name).partition(".<locals>")[0]
            into.append(f"torch{code.co_filename[len(_TORCH) :]}:{name} {line}")
