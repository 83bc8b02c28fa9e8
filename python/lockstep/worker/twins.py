"""Runs a call again, eagerly, in a fork from just before it: the one way to truly equal inputs.

The program pauses after each call, and after each backward pass through one, while the harness
asks for looks (`core::Twins`). Whichever process takes a look writes it to the harness itself.
"""

from __future__ import annotations

import collections
import contextlib
import functools
import time
import weakref
from typing import Any, Callable, Iterator

from . import hosting, variations
from .calls import Evidence, Invocation, after_backward
from .forks import Parked, stop_clock
from .gradients import Ends, Watch
from .observer import Observer, Walk
from .shadow import Shadowing
from .tensors import TooLargeError
from .wire import Channel, Message, speaking
from .wrappers import Wrappers

Show = Callable[[Message], None]

_MOST_AWAITING_BACKWARD = 32
# Once checking has taken this many timeouts, ever fewer calls are checked.
_BUDGET_IN_TIMEOUTS = 2
_CHECKS_FOR_EACH_STRIDE = 16


class Twins(Evidence):
    def __init__(self, channel: Channel, wrappers: Wrappers, request: Message, name: str) -> None:
        self._channel = channel
        self._wrappers = wrappers
        self._filename = name
        self._first = request["first_checked_call"]
        self._timeout = request["timeout"]
        self.budget = _BUDGET_IN_TIMEOUTS * self._timeout
        self._seconds = 0.0
        self._checks_over_budget = 0
        self._awaiting: collections.deque[weakref.ref[Parked]] = collections.deque()

    def _observer(self, request: Message, shadows: Shadowing | None = None) -> Observer:
        return Observer(self._channel, self._wrappers, self._filename, request["wanted"], shadows)

    def _is_due(self, number: int) -> bool:
        stride = 1 << self._checks_over_budget // _CHECKS_FOR_EACH_STRIDE
        if number < self._first or number % stride:
            return False
        self._checks_over_budget += self._seconds > self.budget
        return True

    def _is_worth_a_look(self, call: Invocation) -> bool:
        return True

    def _pause(self, number: int, compiled: Show, eager: Show, more: Message) -> None:
        with speaking:
            start = time.perf_counter()
            self._channel.send({"pauses": number})
            while request := self._channel.receive():
                (compiled if request["look"] == "target" else eager)({**request, **more})
                self._channel.send({"pauses": number})
            self._seconds += time.perf_counter() - start

    def _show(self, call: Invocation, request: Message, is_made: bool) -> None:
        """In a fork: makes the call if it is still to be made, and any backward pass."""
        shadows = Shadowing(everywhere=True) if request["look"] == "wide" else None
        observer = self._observer(request, shadows)
        with contextlib.ExitStack() as manner:
            if request["look"] == "varied":
                manner.enter_context(variations.varied(lambda: 0))
            manner.enter_context(shadows or contextlib.nullcontext())
            if not is_made:
                self._wrappers.state.is_eager = True
                with contextlib.suppress(Exception), hosting.eagerly():
                    call.run(call.plain)
            variables = call.variables()
            if "reached" in request:
                variables = Ends(observer.look(variables), call.computed).probe(request["reached"])
        stop_clock()
        observer.call(variables, request.get("moment", call.moment))

    def _show_compiled(self, call: Invocation, walks: list[Walk], request: Message) -> None:
        with contextlib.suppress(TooLargeError):  # the call stays unchecked
            walks.append(self._observer(request).call(call.variables(), call.moment))

    def _park(self, call: Invocation, is_made: bool) -> Parked:
        return Parked(self._channel, lambda asked: self._show(call, asked, is_made), self._timeout)

    @contextlib.contextmanager
    def around(self, call: Invocation) -> Iterator[None]:
        if not self._is_due(call.moment["call"]["number"]):
            yield
            return
        call.moment["call"]["is_unreliable"] = False
        before = self._park(call, is_made=False)
        try:
            yield
        finally:
            walks: list[Walk] = []
            if self._is_worth_a_look(call):
                show = functools.partial(self._show_compiled, call, walks)
                self._pause(call.moment["call"]["number"], show, before.ask, {})
            if walks and (ends := Ends(walks[0], call.computed)).outputs:
                after = self._park(call, is_made=True)
                Watch(ends, self.on_reach, (call.moment, before, after))
                self._await_backward(before, after)
            else:
                before.close()

    def _await_backward(self, *parked: Parked) -> None:
        self._awaiting = collections.deque(known for known in self._awaiting if known())
        self._awaiting.extend(map(weakref.ref, parked))
        while len(self._awaiting) > 2 * _MOST_AWAITING_BACKWARD:
            self._close_oldest()

    def _close_oldest(self) -> None:
        if parked := self._awaiting.popleft()():
            parked.close()

    def after_backward(self, watch: Watch, returned: Any, now: Message) -> None:
        moment, before, after = watch.details
        asked = {"reached": sorted(watch.reached), "moment": after_backward(moment, now)}
        self._pause(moment["call"]["number"], after.ask, before.ask, asked)

    def close(self) -> None:
        while self._awaiting:
            self._close_oldest()
