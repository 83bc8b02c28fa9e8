"""Twins for the calls of a test, which must not notice them."""

from __future__ import annotations

import collections
import contextlib
import functools
import warnings
from typing import Any, ContextManager, Iterator
from unittest import mock

import torch

from ..worker.calls import Invocation
from ..worker.shadow import Shadowing
from ..worker.twins import Twins
from ..worker.wire import Channel, Message
from ..worker.wrappers import Wrappers
from .copies import Frozen
from .guard import giving_up
from .judge import RAISED

# Past this much checking in one test, ever fewer of its calls are checked.
_BUDGET_SECONDS = 10
_LOST = "eager hung, died, did not repeat itself, or would have changed files"


def _vary_draws(request: Message) -> None:
    """Inductor's own random numbers are then noise."""
    if request["look"] == "varied" and not torch._inductor.config.fallback_random:
        torch.manual_seed(torch.initial_seed() ^ 1)


def _ranks() -> int:
    """0 without a real process group."""
    group = torch.distributed
    is_real = group.is_available() and group.is_initialized() and group.get_backend() != "fake"
    return int(group.get_world_size()) if is_real else 0


class Checking(Twins):
    def __init__(
        self, channel: Channel, wrappers: Wrappers, file: str, timeout: float, forks: bool
    ) -> None:
        super().__init__(channel, wrappers, {"first_checked_call": 1, "timeout": timeout}, file)
        self.budget = _BUDGET_SECONDS
        self.has_paused = self.was_interrupted = False
        self.calls_on_copies = 0
        self._forks = forks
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
        if _ranks() > 1:
            return self._pass_over("a copy of one rank cannot join collectives")
        return super()._is_due(number) or self._pass_over("the test makes very many")

    def _is_worth_a_look(self, call: Invocation) -> bool:
        # The test sees that by itself, and may expect the compiler to refuse.
        return call.has_returned or self._pass_over(RAISED)

    def _pause(self, *details: Any) -> None:
        self.has_paused = self.was_interrupted = True
        super()._pause(*details)
        self.was_interrupted = False

    def _show(self, call: Invocation, request: Message, is_made: bool) -> None:
        if is_made:
            return super()._show(call, request, is_made)
        _vary_draws(request)
        with giving_up():
            super()._show(call, request, is_made)
        return None

    def _show_copy(self, frozen: Frozen, request: Message) -> None:
        shadows = Shadowing(everywhere=True) if request["look"] == "wide" else None
        as_eager = mock.patch.object(self._wrappers.state, "is_eager", True)
        # Any Exception here is of copying or observing, and leaves the call unchecked.
        with giving_up(), contextlib.suppress(Exception), warnings.catch_warnings():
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

    def around(self, call: Invocation) -> ContextManager[None]:  # type: ignore[override]
        # A process group's threads do not survive a fork.
        return super().around(call) if self._forks and not _ranks() else self._around_copy(call)

    @contextlib.contextmanager
    def _around_copy(self, call: Invocation) -> Iterator[None]:
        """The compiled call cannot be differentiated behind the test's back, so neither is."""
        number = call.moment["call"]["number"]
        call.moment["call"]["is_unreliable"] = False
        frozen = self._freeze(call) if self._is_due(number) else None
        try:
            yield
        finally:
            if frozen and self._is_worth_a_look(call):
                self.calls_on_copies += 1
                compiled = functools.partial(self._show_compiled, call, [])
                self._pause(number, compiled, functools.partial(self._show_copy, frozen), {})
