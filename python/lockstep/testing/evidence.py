"""Twins for the calls of a test, which must not notice them."""

from __future__ import annotations

import collections
import contextlib
import functools
import os
import sys
import threading
import warnings
from typing import Any, Iterator
from unittest import mock

import torch

from ..worker.calls import Invocation
from ..worker.shadow import Shadowing
from ..worker.twins import Twins
from ..worker.wire import Channel, Message
from ..worker.wrappers import Wrappers
from .copies import Frozen

# Past this much checking in one test, ever fewer of its calls are checked.
_BUDGET_SECONDS = 10
_OUTSIDE = frozenset(
    "os.remove os.rename os.rmdir os.mkdir os.link os.symlink os.truncate os.chmod"  # noqa: SIM905
    " os.kill os.system os.posix_spawn subprocess.Popen socket.connect socket.sendto"
    " sqlite3.connect".split()
)
_LOST = "eager hung, died, did not repeat itself, or would have changed files"


def _reaches_outside(event: str, details: tuple[Any, ...]) -> bool:
    """What a call does outside its process is to be done once, by the test."""
    if event == "open":
        return bool(details[2] & (os.O_WRONLY | os.O_RDWR)) and details[0] != os.devnull
    return event in _OUTSIDE and not (event == "os.mkdir" and os.path.isdir(details[0]))


class _GivenUp(BaseException):
    pass


class _Guard(threading.local):
    """Python's audit hooks cannot be taken off again, so there is one."""

    is_on = False

    def __call__(self, event: str, details: tuple[Any, ...]) -> None:
        if self.is_on and _reaches_outside(event, details):
            raise _GivenUp

    @contextlib.contextmanager
    def giving_up(self) -> Iterator[None]:
        _hook_once()
        self.is_on = True
        try:
            with mock.patch.object(sys, "dont_write_bytecode", True), contextlib.suppress(_GivenUp):
                yield
        finally:
            self.is_on = False


_guard = _Guard()
_hook_once = functools.lru_cache(maxsize=None)(lambda: sys.addaudithook(_guard))


def _vary_draws(request: Message) -> None:
    """Inductor's own random numbers are then noise."""
    if request["look"] == "varied" and not torch._inductor.config.fallback_random:
        torch.manual_seed(torch.initial_seed() ^ 1)


def _has_peers() -> bool:
    ranks = torch.distributed
    return bool(ranks.is_available() and ranks.is_initialized() and ranks.get_backend() != "fake")


class Checking(Twins):
    def __init__(self, channel: Channel, wrappers: Wrappers, file: str, timeout: float) -> None:
        super().__init__(channel, wrappers, {"first_checked_call": 1, "timeout": timeout}, file)
        self.budget = _BUDGET_SECONDS
        self.has_paused = self.was_interrupted = False
        self._reasons: collections.Counter[str] = collections.Counter()

    def reasons_for(self, unchecked_calls: int) -> dict[str, int]:
        rest = unchecked_calls - sum(self._reasons.values())
        return {**self._reasons, **({_LOST: rest} if rest > 0 else {})}

    def _pass_over(self, reason: str) -> bool:
        self._reasons[reason] += 1
        return False

    def _is_due(self, number: int) -> bool:
        if self.was_interrupted:
            return self._pass_over("the test was interrupted")
        if _has_peers():
            return self._pass_over("a copy of one rank cannot join collectives")
        return super()._is_due(number) or self._pass_over("the test makes very many")

    def _is_worth_a_look(self, call: Invocation) -> bool:
        # The test sees that by itself, and may expect the compiler to refuse.
        return call.has_returned or self._pass_over("the compiled call raised")

    def _pause(self, *details: Any) -> None:
        self.has_paused = self.was_interrupted = True
        super()._pause(*details)
        self.was_interrupted = False

    def _show(self, call: Invocation, request: Message, is_made: bool) -> None:
        if is_made:
            return super()._show(call, request, is_made)
        _vary_draws(request)
        with _guard.giving_up():
            super()._show(call, request, is_made)
        return None


class CheckingCopies(Checking):
    """Without forks, the compiled call cannot be differentiated behind the test's back."""

    def _show_copy(self, frozen: Frozen, request: Message) -> None:
        shadows = Shadowing(everywhere=True) if request["look"] == "wide" else None
        as_eager = mock.patch.object(self._wrappers.state, "is_eager", True)
        # Any Exception here is of copying or observing, and leaves the call unchecked.
        with _guard.giving_up(), contextlib.suppress(Exception), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with frozen.thawed(self._filename) as call:
                _vary_draws(request)
                with as_eager, shadows or contextlib.nullcontext(), contextlib.suppress(Exception):
                    call.run(call.plain)
                self._observer(request, shadows).call(call.variables(), call.moment)

    def _freeze(self, call: Invocation) -> Frozen | None:
        try:
            return Frozen(call, self._wrappers)
        except Exception as error:
            self._pass_over(f"the call cannot be copied ({str(error)[:100]})")
            return None

    @contextlib.contextmanager
    def around(self, call: Invocation) -> Iterator[None]:
        number = call.moment["call"]["number"]
        call.moment["call"]["is_unreliable"] = False
        frozen = self._freeze(call) if self._is_due(number) else None
        try:
            yield
        finally:
            if frozen and self._is_worth_a_look(call):
                compiled = functools.partial(self._show_compiled, call, [])
                self._pause(number, compiled, functools.partial(self._show_copy, frozen), {})
