"""Runs calls through a compiler of exported programs.

Such a compiler promises little beyond its results. So each call is also made eagerly, for its
writes, aliases, history and effects, and the program goes on as it would have. Then the compiler's
values replace eager's: what a call returns is, bit for bit, what the compiler gave.
"""

from __future__ import annotations

import collections
import threading
from typing import Any, Callable, Sequence

import torch
from torch.utils import _pytree as pytree

from .errors import CompilerError, RefusalError, compiler_errors
from .liberties import outputs_with_free_signs, random_outputs
from .reach import SCALARS, NoState, Reach, bytes_of, is_plain, layout_of
from .tracing import Slot, Trace, ambient_autocast, input_for, same_draws

PROMISES = ("input-writes", "state-writes", "input-strides", "signs")  # which an adapter may make
NEVER_PROMISED = ("autograd", "aliases", "strides", "python-effects", "random-draws", "errors")
_MOST_PROGRAMS_KEPT = 16


def _memory(tensor: Any) -> int:
    return int(tensor.untyped_storage()._cdata)


def _are_alike(first: Any, second: Any) -> bool:
    return bool(first.shape == second.shape and first.dtype == second.dtype)


def _are_same(first: Any, second: Any) -> bool:
    return _are_alike(first, second) and torch.equal(bytes_of(first), bytes_of(second))


def _overwrite(tensor: Any, values: Any) -> None:
    """Unseen by autograd."""
    if _are_alike(tensor, values):
        target = tensor.data
        for axis, stride in enumerate(tensor.stride()):
            if stride == 0 and tensor.numel():
                target, values = target.narrow(axis, 0, 1), values.narrow(axis, 0, 1)
        with torch.inference_mode(tensor.is_inference()):
            target.copy_(values)


def _as_tensor(output: Any) -> Any:
    """A copy, since a runtime may use its buffer again."""
    if isinstance(output, torch.Tensor):
        return output.detach().clone()
    if isinstance(output, float):
        return torch.tensor(output, dtype=torch.float64)
    return torch.tensor(output)


def _version(tensor: Any) -> Any:
    return bytes(bytes_of(tensor).numpy()) if tensor.is_inference() else tensor._version


class _Outcome:
    """What the compiler made of a call."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.outputs: list[Any] = []
        self.written: list[tuple[Any, Any]] = []
        self.free: set[int] = set()  # outputs that have more than one right value


class Exporter(NoState):
    def __init__(self, adapter: Any, promises: Sequence[str] | None = None) -> None:
        self.adapter = adapter
        self.promises = getattr(adapter, "promises", ()) if promises is None else promises
        self.graphs = 0
        self.graphs_run = 0
        self.cache_hits = 0
        self.not_compared: set[str] = set()  # what calls did, and eager alone answered for
        self.on_export: Callable[[Any], None] = lambda program: None
        self._programs: dict[Any, tuple[Trace, Any]] = {}
        self._lock = threading.RLock()  # export changes global state
        self._is_inside = False

    def call(self, function: Any, /, *args: Any, **named: Any) -> Any:
        with self._lock:
            if self._is_inside:
                return function(*args, **named)
            self._is_inside = True
            try:
                return self._call(function, args, named)
            finally:
                self._is_inside = False

    def _call(self, function: Any, args: Any, named: Any) -> Any:
        leaves, structure = pytree.tree_flatten((args, named))
        inputs = [leaf for leaf in leaves if isinstance(leaf, torch.Tensor)]
        reach = Reach(function, *(leaf for leaf in leaves if not isinstance(leaf, torch.Tensor)))
        outcome: _Outcome | CompilerError
        try:
            with same_draws(), compiler_errors(getattr(self.adapter, "refusals", ())):
                outcome = self._run_compiled(function, leaves, structure, reach)
        except CompilerError as error:
            outcome = error
        given = {id(x): x for x in (*inputs, *reach.tensors) if is_plain(x)}
        versions = {key: _version(x) for key, x in given.items()}
        draws = torch.get_rng_state()
        try:
            result = function(*args, **named)
        except Exception:
            self.not_compared.add("errors")
            raise
        if isinstance(outcome, CompilerError):
            raise outcome
        written = {_memory(x) for key, x in given.items() if _version(x) != versions[key]}
        sharers = collections.Counter(_memory(x) for x in (*inputs, *reach.tensors) if is_plain(x))
        if any(sharers[memory] > 1 for memory in written):
            raise RefusalError("an exported program cannot write to tensors that share memory")
        if any(_memory(x) in written for x in reach.tensors if is_plain(x)):
            self._programs.clear()  # the weights that a program holds may have moved on too
        self._note(result, inputs, reach, written)
        has_drawn = not torch.equal(draws, torch.get_rng_state())
        return self._merge(result, outcome, set(sharers) - written, bool(written), has_drawn)

    def _run_compiled(self, function: Any, leaves: Any, structure: Any, reach: Reach) -> _Outcome:
        inputs = [leaf for leaf in leaves if isinstance(leaf, torch.Tensor)]
        if not all(map(is_plain, inputs)):
            raise RefusalError("an exported program takes only plain, dense tensors on the CPU")
        layouts = tuple(layout_of(x) if isinstance(x, torch.Tensor) else None for x in leaves)
        modes = torch.is_grad_enabled(), ambient_autocast(), torch.get_default_dtype()
        signature = repr(structure), layouts, modes, reach.fingerprint()
        trace, run = self._programs.pop(signature, (None, None))
        self.cache_hits += run is not None
        if trace is None:
            trace = Trace(function, leaves, structure, reach, self.adapter)
        is_packed = all(x.is_contiguous() and not x.storage_offset() for x in inputs)
        if not is_packed and "input-strides" not in self.promises and trace.reads_memory():
            raise RefusalError("the program reads its input's layout, which this compiler drops")
        outcome = _Outcome(trace)
        if not trace.outputs and not self.promises:
            return outcome
        copies = [input_for(self.adapter, x) for x in inputs]
        with torch.no_grad(), torch.autocast("cpu", enabled=False):
            if "signs" not in self.promises:
                outcome.free = outputs_with_free_signs(trace, copies)
            if run is None:
                self.on_export(trace.program)
                run = self.adapter.compile(trace.program)
                self.graphs += 1
            returned = trace.outputs_among(pytree.tree_leaves(run(*copies)))
            outcome.outputs = [_as_tensor(x) for x in returned]
        self.graphs_run += 1
        if trace.is_reusable:
            self._programs[signature] = trace, run
        if len(self._programs) > _MOST_PROGRAMS_KEPT:
            del self._programs[next(iter(self._programs))]
        if "input-writes" in self.promises:
            outcome.written += zip(inputs, copies)
        if "state-writes" in self.promises:  # of these weights, and not of an earlier call's
            known = {id(x) for x in reach.tensors}
            outcome.written += [pair for pair in trace.weights if id(pair[0]) in known]
        return outcome

    def _note(self, result: Any, inputs: list[Any], reach: Reach, written: set[int]) -> None:
        results = [x for x in pytree.tree_leaves(result) if torch.is_tensor(x) and is_plain(x)]
        state = [x for x in reach.tensors if is_plain(x)]
        held = {_memory(x) for x in (*inputs, *state)}
        done = {
            "input-writes": any(_memory(x) in written for x in inputs),
            "state-writes": any(_memory(x) in written for x in state),
            "autograd": any(x.requires_grad for x in results),
            "aliases": len(set(map(_memory, results)) - held) < len(results),
            "strides": not all(x.is_contiguous() for x in results),
            "python-effects": reach.has_changed(),
        }
        self.not_compared.update(x for x in done if done[x] and x not in self.promises)

    def _merge(
        self, result: Any, outcome: _Outcome, kept: set[int], has_written: bool, has_drawn: bool
    ) -> Any:
        """Eager's result with the compiler's values. `kept` is memory that the call only read."""
        trace, outputs = outcome.trace, outcome.outputs
        if has_written:  # a functional program returns the new values first
            outputs = outputs[max(len(outputs) - trace.outputs, 0) :]
        if len(outputs) != trace.outputs:
            return outputs
        eager, structure = pytree.tree_flatten(result)
        free = set(outcome.free)
        if free:
            self.not_compared.add("signs")
        if has_drawn:
            free |= random_outputs(trace)
            self.not_compared.add("random-draws")
        slots = [index for index, leaf in enumerate(trace.leaves) if isinstance(leaf, Slot)]
        leaves = list(trace.leaves)
        for index, output in zip(slots, outputs):
            leaves[index] = output.item() if leaves[index].is_number else output
        if structure != trace.structure:
            return pytree.tree_unflatten(leaves, trace.structure)
        for index in (slot for output, slot in enumerate(slots) if output in free):
            ours, theirs = eager[index], leaves[index]
            if not torch.is_tensor(ours) or _are_alike(ours, theirs):
                leaves[index] = ours.detach().clone() if torch.is_tensor(ours) else ours
        pairs = [x for x in zip(eager, leaves) if all(map(torch.is_tensor, x)) and is_plain(x[0])]
        for ours, theirs in [] if has_drawn else outcome.written:
            if not _are_same(ours, theirs):
                _overwrite(ours, theirs)
        for ours, theirs in pairs:
            if _memory(ours) not in kept:
                _overwrite(ours, theirs)
        # Only now, as two results that share memory may have been given different values.
        merged = [
            ours if _may_stay(ours, theirs) else theirs for ours, theirs in zip(eager, leaves)
        ]
        if all(ours is leaf for ours, leaf in zip(eager, merged)):
            return result
        return pytree.tree_unflatten(merged, structure)


def _may_stay(ours: Any, theirs: Any) -> bool:
    if torch.is_tensor(theirs):
        return torch.is_tensor(ours) and is_plain(ours) and _are_same(ours, theirs)
    return repr(ours) == repr(theirs) if isinstance(theirs, SCALARS) else type(ours) is type(theirs)
