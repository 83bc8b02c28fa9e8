"""Runs each graph eagerly, after a pause in which the harness asks about pieces of it.

Each question is answered in a fork, so it changes nothing and may crash.
"""

from __future__ import annotations

import contextlib
import importlib
from typing import Any, Callable

import torch
from torch.utils._python_dispatch import _pop_mode

from .. import failures, variations
from ..forks import Parked, stop_clock
from ..observer import Observer
from ..shadow import Shadowing
from ..wire import Channel, Message, speaking
from ..wrappers import Wrappers
from . import back_ends, cases, origins
from .pieces import Piece, units_of

# Weights would be hashed for every look, and a graph that writes to them shows that otherwise.
_MOST_INPUT_ELEMENTS_SHOWN = 1 << 16
_CALL = {"number": 1, "callee": "", "ordinal": 1, "file": "", "line": 0, "source_line": 0}
_MOMENT = {
    "statement": 0,
    "lines": [0, 0],
    "call": {**_CALL, "backward": 0, "is_unreliable": False},
}


class GraphSession:
    def __init__(self, channel: Channel, wrappers: Wrappers, request: Message, name: str) -> None:
        self._channel = channel
        self._wrappers = wrappers
        self._filename = name
        self._timeout = request["timeout"]
        self._level = request["graph_level"]
        self._wanted_call = request["graph_call"]
        self.current_call: Callable[[], tuple[int, Any]] = lambda: (0, None)

    def around(self, backend: Any) -> Any:
        at = back_ends.at_aten_graphs if self._level == "aten" else back_ends.at_dynamo_graphs
        return at(backend, self.intercept)

    def intercept(self, graph: Any, compiler: Any, is_backward: bool) -> Any:
        def run(*inputs: Any) -> Any:
            number, owner = self.current_call()
            if number >= self._wanted_call:
                self._pause(_Graph(graph, compiler, is_backward, list(inputs), owner), number)
            return graph(*inputs)

        return torch._dynamo.disable(run)  # a backward pass may run inside a compiled call

    def _pause(self, graph: _Graph, number: int) -> None:
        parked = Parked(
            self._channel, lambda question: self._answer(graph, question), self._timeout
        )
        with speaking:
            self._channel.send({"pauses": number})
            while question := self._channel.receive():
                parked.ask(question)
                self._channel.send({"pauses": number})
        parked.close()

    def _answer(self, graph: _Graph, question: Message) -> None:
        self._wrappers.state.is_inside = True
        while torch._C._len_torch_dispatch_stack():  # AOTAutograd watches a graph's first run
            _pop_mode()
        if question["ask"] == "nodes":
            return self._note(graph.describe(self._filename))
        first, last = question["piece"]
        piece = Piece(graph.module, graph.inputs, first, last, question.get("taps", ()))
        if question["ask"] == "operator":
            return self._note(origins.aten_operator(piece))
        if question["ask"] == "cases":
            return self._note(cases.candidates(piece, graph.is_backward))
        if question["ask"] == "pass":
            return self._note(self._bisect_passes(piece, question))
        if question["look"] == "target":
            return self._show(piece, question, graph.compiler)
        return self._show(piece, question, None)

    def _note(self, note: Any) -> None:
        stop_clock()
        self._channel.send({"note": note})

    def _show(self, piece: Piece, question: Message, compiler: Any) -> None:
        shadows = Shadowing(everywhere=True) if question.get("look") == "wide" else None
        inputs = piece.inputs
        if question["gradients"]:
            inputs = [t.detach().requires_grad_(t.is_floating_point()) for t in inputs]
        small = [t if t.numel() <= _MOST_INPUT_ELEMENTS_SHOWN else None for t in inputs]
        variables, moment = {"args": small}, _MOMENT
        with contextlib.ExitStack() as manner:
            if question.get("look") == "varied":
                manner.enter_context(variations.varied(lambda: 0))
            manner.enter_context(shadows or contextlib.nullcontext())
            try:
                if compiler:
                    result = back_ends.run_compiled(compiler, piece.module, inputs)
                else:
                    result = piece.module(*inputs)
                variables = {"result": list(result), **variables}
                if question["gradients"]:
                    variables["gradients"] = _gradients(result, inputs)
            except Exception as error:
                moment = {**moment, "raised": failures.describe(error, self._filename)}
        stop_clock()
        wanted = question.get("wanted", ())
        Observer(self._channel, self._wrappers, self._filename, wanted, shadows).call(
            variables, moment
        )

    def _bisect_passes(self, piece: Piece, question: Message) -> list[str]:
        """Each trial is a pause of its own, which the harness ends with its verdict."""
        bisector = importlib.import_module("torch._inductor.compiler_bisector").CompilerBisector
        inputs = piece.inputs

        def conforms() -> bool:
            torch._dynamo.reset()
            piece.inputs = [torch.empty_strided(t.shape, t.stride(), dtype=t.dtype) for t in inputs]
            piece.inputs = [
                given if 0 in given.stride() else fresh.copy_(given.detach())
                for fresh, given in zip(piece.inputs, inputs)
            ]
            with torch.random.fork_rng([]):
                self._show(piece, question, lambda graph, _: _real_compile(graph.forward))
            with speaking:
                self._channel.send({"pauses": 0})
                return bool((self._channel.receive() or {})["conforms"])

        found = bisector.do_bisect(conforms)
        return [found.backend, found.subsystem or "", found.debug_info or ""] if found else []


def _real_compile(function: Any) -> Any:
    return torch.compile.__wrapped__(function)


def _gradients(results: Any, inputs: list[Any]) -> list[Any]:
    outputs = [t for t in results if isinstance(t, torch.Tensor) and t.requires_grad]
    leaves = [t for t in inputs if t.requires_grad]
    if not outputs:
        return []
    seed = torch.Generator().manual_seed(0)
    tangents = [torch.randn(t.shape, generator=seed, dtype=t.dtype) for t in outputs]
    found = torch.autograd.grad(outputs, leaves, tangents, allow_unused=True)
    return [torch.zeros_like(t) if grad is None else grad for t, grad in zip(leaves, found)]


class _Graph:
    def __init__(
        self, module: Any, compiler: Any, is_backward: bool, inputs: list[Any], owner: Any
    ) -> None:
        self.module, self.compiler, self.inputs = module, compiler, inputs
        self.is_backward = is_backward
        self._owner = owner

    def describe(self, program: str) -> Message:
        modules = self._owner.named_modules() if isinstance(self._owner, torch.nn.Module) else ()
        names = {str(id(module)): name for name, module in modules}
        nodes = [origins.describe(unit[0], names, program) for unit in units_of(self.module)]
        return {"is_backward": self.is_backward, "nodes": nodes}
