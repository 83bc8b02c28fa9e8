"""Stands in every way into `torch.compile`, and has the calls of one test at a time judged."""

from __future__ import annotations

import contextlib
import functools
import linecache
import sys
import time
from typing import Any, Callable
from unittest import mock

import torch
import torch._dynamo
import torch._inductor.config
from torch._dynamo.output_graph import OutputGraph

from .. import host
from ..back_ends import Given
from ..worker import entries, hosting
from ..worker.calls import Calls
from ..worker.forks import use_huge_pages
from ..worker.wire import Message
from ..worker.wrappers import Wrappers
from .evidence import Checking
from .judge import Judge

# Gathering memory into huge pages costs as much as some ten forks save, and writes undo it.
_CALLS_BETWEEN_TIDYINGS = 100


def _unwatched(plain: Any, compiled: Any, args: Any, named: Any, is_hooked: bool) -> Any:
    return compiled(*args, **named)


torch._dynamo.eval_frame.skip_code(_unwatched.__code__)


class _Graphs:
    """Counts graphs where Dynamo has done with them, so that no back end or cache sees it."""

    def __init__(self) -> None:
        self.compiled = self.graphs_run = 0

    def counting(self, install: Callable[..., Any]) -> Callable[..., Any]:
        def install_counted(output: Any, name: str, value: Any) -> Any:
            if not name.startswith("__compiled_fn"):
                return install(output, name, value)

            def run_graph(*inputs: Any, **named: Any) -> Any:
                self.graphs_run += 1
                return value(*inputs, **named)

            torch._dynamo.eval_frame.skip_code(run_graph.__code__)
            self.compiled += 1
            return install(output, name, functools.update_wrapper(run_graph, value))

        return install_counted


class Watcher:
    def __init__(self, judge: Judge, options: Any) -> None:
        hosting.is_hosted = True
        self._judge = judge
        self._timeout = options.lockstep_timeout
        self._forks = not options.lockstep_no_fork and host.can_fork()
        chosen = Given(options.lockstep_backend) if options.lockstep_backend else None
        self._target = chosen.target if chosen else "torch:as-written"
        self._wrappers = Wrappers(is_varied=False)
        self._wrappers.on_call = _unwatched
        self._graphs = _Graphs()
        self._calls_until_tidying = _CALLS_BETWEEN_TIDYINGS // 10
        self._test = contextlib.ExitStack()
        self._calls: Calls | None = None
        self._patches = patches = contextlib.ExitStack()
        entries.install()
        backend = chosen.resolve() if chosen else entries.AS_WRITTEN
        patches.enter_context(entries.leading_to(backend, self._wrap))
        patches.enter_context(self._wrappers.installed())
        counting = self._graphs.counting(OutputGraph.install_global_unsafe)
        patches.enter_context(mock.patch.object(OutputGraph, "install_global_unsafe", counting))
        torch._inductor.config.fallback_random = True  # the same random draws as eager

    def _wrap(self, plain: Any, compiled: Any) -> Any:
        is_switched_off = compiled is plain
        return plain if is_switched_off else self._wrappers.wrap(plain, compiled)

    def begin(self, file: str, is_checked: bool) -> None:
        """Calls that were made since the last test count toward this one."""
        if self._calls and self._calls.sites.calls:
            return
        self._stop()
        if not is_checked:
            return
        self._file, self._start, self._graphs.compiled = file, time.perf_counter(), 0
        self._evidence = Checking(
            self._judge.channel, self._wrappers, file, self._timeout, self._forks
        )
        self._calls = Calls(self._wrappers, self._graphs, self._evidence, None, file)
        self._calls.now = {"statement": 0, "lines": [1, 1]}
        self._test.enter_context(self._calls.installed())

    def _stop(self) -> None:
        self._test.close()
        self._calls, self._wrappers.on_call = None, _unwatched

    def end(self, test: Message) -> Message:
        calls = self._calls
        self._stop()
        if calls is None or not calls.sites.calls:
            return {}
        if self._evidence.was_interrupted:  # in the middle of an exchange
            self._judge.restart()
        counts = calls.report()
        self._calls_until_tidying -= counts["calls"]
        if self._forks and self._calls_until_tidying <= 0:
            self._calls_until_tidying = _CALLS_BETWEEN_TIDYINGS
            use_huge_pages()
        test = {
            **test,
            **counts,
            "file": self._file,
            "source": "".join(linecache.getlines(self._file)) if self._evidence.has_paused else "",
            "graphs": max(self._graphs.compiled, int(counts["calls"] > counts["eager_calls"])),
            "target": self._target,
            "version": str(torch.__version__),
            "python": sys.executable,
            "seconds": time.perf_counter() - self._start,
        }
        outcome = self._judge.result_of(test)
        unchecked = self._evidence.reasons_for(outcome["unchecked_calls"])
        return {
            **outcome,
            **counts,
            "unchecked": unchecked,
            "on_copies": self._evidence.calls_on_copies,
        }

    def close(self) -> None:
        self._stop()
        self._patches.close()
