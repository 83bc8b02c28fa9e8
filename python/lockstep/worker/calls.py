"""Records each compiled call, and each backward pass through one."""

from __future__ import annotations

import contextlib
import os
from typing import Any, Callable, ContextManager, Iterator, Protocol
from unittest import mock

import torch

from . import failures, sites, variations
from .gradients import Ends, Watch, computed_arguments
from .observer import Observer
from .shadow import WithinCalls
from .wire import Message
from .wrappers import Wrappers

_MOST_RECORDED_CALLS = 100_000


class Invocation:
    """One call, from just before it is made."""

    def __init__(self, plain: Any, args: Any, named: Any, moment: Message, filename: str) -> None:
        self.plain, self.args, self.named = plain, args, named
        self.moment = moment
        self.computed = computed_arguments(args, named)
        self._filename = filename
        self._result: list[Any] = []

    def run(self, function: Any) -> Any:
        try:
            self._result = [function(*self.args, **self.named)]
        except Exception as error:
            self.moment = {**self.moment, "raised": failures.describe(error, self._filename)}
            raise
        return self._result[0]

    @property
    def has_returned(self) -> bool:
        return bool(self._result)

    def variables(self) -> dict[str, Any]:
        return sites.variables_of(self.plain, self.args, self.named, self._result)


def after_backward(moment: Message, now: Message) -> Message:
    """Counts one more pass through the call of `moment`."""
    moment["call"]["backward"] += 1
    return {**now, "call": moment["call"]}


class Evidence:
    """What is made of calls. This kind makes nothing of them."""

    on_reach: Callable[[Watch], None]

    def around(self, call: Invocation) -> ContextManager[None]:
        return contextlib.nullcontext()

    def after_backward(self, watch: Watch, returned: Any, now: Message) -> None:
        pass

    def close(self) -> None:
        pass


class Recording(Evidence):
    """Snapshots, to be held against those of another whole run."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer

    @contextlib.contextmanager
    def around(self, call: Invocation) -> Iterator[None]:
        try:
            yield
        finally:
            if call.moment["call"]["number"] <= _MOST_RECORDED_CALLS:
                walk = self._observer.call(call.variables(), call.moment)
                if walk.differentiable and (ends := Ends(walk, call.computed)).outputs:
                    Watch(ends, self.on_reach, call.moment)

    def after_backward(self, watch: Watch, returned: Any, now: Message) -> None:
        self._observer.call(watch.gradients(returned), after_backward(watch.details, now))


class CountsGraphs(Protocol):
    @property
    def graphs_run(self) -> int: ...


class Calls:
    def __init__(
        self,
        wrappers: Wrappers,
        compiler: CountsGraphs,
        evidence: Evidence,
        mode: WithinCalls | None,
        filename: str,
    ) -> None:
        self.now: Message = {}  # the running statement
        self.sites = sites.Sites(filename)
        self.eager_calls = 0
        self._wrappers = wrappers
        self._compiler = compiler
        self._evidence = evidence
        self._acting = mode.acting if mode else contextlib.nullcontext
        self._filename = filename
        self._process = os.getpid()
        self._reached: dict[Watch, None] = {}
        evidence.on_reach = self._reached.setdefault

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        run_backward = torch.autograd._engine_run_backward

        def observed_backward(*args: Any, **named: Any) -> Any:
            if self._wrappers.state.is_inside or torch._C._current_graph_task_id() != -1:
                return run_backward(*args, **named)
            return self._backward(run_backward, args, named)

        torch._dynamo.eval_frame.skip_code(observed_backward.__code__)
        self._wrappers.on_call = self._call
        with mock.patch.object(torch.autograd, "_engine_run_backward", observed_backward):
            try:
                yield
            finally:
                self._evidence.close()

    def _call(self, plain: Any, compiled: Any, args: Any, named: Any, is_hooked: bool) -> Any:
        state = self._wrappers.state
        state.is_inside = True
        try:
            # A process that the program has forked must not talk to the harness.
            if os.getpid() != self._process or sites.is_recomputing():
                return compiled(*args, **named)
            moment = {**self.now, "call": self.sites.next_call(plain, bool(is_hooked))}
            call = Invocation(plain, args, named, moment, self._filename)
            if self._wrappers.is_varied:
                variations.hold_up(moment["call"]["number"])
            graphs_before = self._compiler.graphs_run
            with self._evidence.around(call), self._acting():
                result = call.run(compiled)
            self.eager_calls += self._compiler.graphs_run == graphs_before
            return result
        finally:
            state.is_inside = False

    def _backward(self, run: Any, args: Any, named: Any) -> Any:
        for watch in self._reached:  # by a pass that raised, or that was part of a call
            watch.reached.clear()
        self._reached.clear()
        with self._acting():
            result = run(*args, **named)
        inputs = args[4] if len(args) > 4 else named.get("inputs", ())
        returned = None if named.get("accumulate_grad") else list(zip(inputs, result or ()))
        while self._reached and os.getpid() == self._process:
            watch = next(iter(self._reached))
            del self._reached[watch]
            self._evidence.after_backward(watch, returned, self.now)
            watch.reached.clear()
        return result

    def report(self) -> Message:
        return {"calls": self.sites.calls, "eager_calls": self.eager_calls}
