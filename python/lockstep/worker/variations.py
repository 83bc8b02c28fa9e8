"""Runs of the baseline that differ from it as a right compiler may, to show what that changes."""

from __future__ import annotations

import contextlib
import ctypes
import os
import sys
import threading
import time
from typing import Any, Callable, Iterator
from unittest import mock

import torch
from torch.utils._pytree import tree_leaves

from .shadow import MOVERS, WithinCalls, is_plain

_M_PERTURB = -6
_CLOCKS = ("time", "perf_counter", "monotonic", "process_time")
_SECONDS_PER_CALL = 1234.5678
_COUNTERS = {
    "frames": ("total", "ok"),
    "stats": ("unique_graphs", "calls_captured"),
    "graph_break": ("varied",),
}


def _ahead(clock: Callable[[], Any], unit: int, calls_made: Callable[[], int]) -> Callable[[], Any]:
    def read() -> Any:
        now = clock()
        return now + type(now)((calls_made() + 1) * _SECONDS_PER_CALL * unit)

    return read


@contextlib.contextmanager
def varied(calls_made: Callable[[], int]) -> Iterator[None]:
    """Each compiled call seems to take long and to be counted, and other garbage fills memory."""
    libc = ctypes.CDLL(None)
    with contextlib.ExitStack() as changes:
        for name in _CLOCKS:
            for suffix, unit in (("", 1), ("_ns", 10**9)):
                clock = _ahead(getattr(time, name + suffix), unit, calls_made)
                changes.enter_context(mock.patch.object(time, name + suffix, clock))
        # Each side's worker has its own folder, and compiling adds variables of its own.
        others = {"TORCH_COMPILE_DEBUG_DIR": os.devnull, "LOCKSTEP_VARIED": "1"}
        changes.enter_context(mock.patch.dict(os.environ, others))
        changes.enter_context(mock.patch.object(sys, "path", [sys.path[0] + "/", *sys.path[1:]]))
        for table, names in _COUNTERS.items():
            torch._dynamo.utils.counters[table].update(dict.fromkeys(names, 77))
        libc.mallopt(_M_PERTURB, 0x3C)
        changes.callback(libc.mallopt, _M_PERTURB, 0)
        yield


def hold_up(call_number: int) -> None:
    """Threads that make the first calls finish in the opposite order, as when one must compile."""
    if threading.current_thread() is not threading.main_thread():
        time.sleep(max(0.4 - 0.05 * call_number, 0))


class Nudging(WithinCalls):
    """Moves each computed float, up or down, by a relative `error` or its last place."""

    def __init__(self, error: float) -> None:
        super().__init__()
        self._error = error
        self._generator = torch.Generator().manual_seed(int(error * 1e12))

    def run(self, func: Any, name: str, args: Any, kwargs: Any) -> Any:
        result = func(*args, **kwargs)
        if not self.is_active or not name or name in MOVERS:
            return result
        given = [x.untyped_storage() for x in tree_leaves((args, kwargs)) if is_plain(x)]
        for tensor in tree_leaves(result):
            if not (is_plain(tensor) and tensor.is_floating_point() and tensor.element_size() > 1):
                continue
            if func._schema.is_mutable or tensor.untyped_storage() not in given:
                step = max(self._error, torch.finfo(tensor.dtype).eps)
                signs = torch.randint(2, tensor.shape, generator=self._generator, dtype=torch.int8)
                with contextlib.suppress(RuntimeError):  # one that overlaps itself
                    tensor.addcmul_(tensor, (signs * 2 - 1).to(tensor), value=step)
        return result
