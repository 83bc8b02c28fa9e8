"""Writes `core::Snapshot`s: the graph of objects that some variables reach."""

from __future__ import annotations

import contextlib
import hashlib
import json
import time
import types
import warnings
from typing import Any, Collection, Iterator

import torch
from torch.utils._python_dispatch import _disable_current_modes

from . import objects, tensors
from .objects import Held, Reader, Slot, Unreadable
from .payloads import Payloads
from .shadow import Shadowing
from .tensors import TooLargeError
from .wire import Channel, Message, speaking
from .wrappers import Wrappers

_MOST_REFERENCES = 2_000_000
# Past either of these, a call's snapshot is sent as a fingerprint.
_MOST_CALL_NODES = 150_000
_MOST_SMALL_BYTES = 32 << 20


@contextlib.contextmanager
def unnoticed() -> Iterator[None]:
    """None of the program's modes or subclasses sees what is done here."""
    with contextlib.ExitStack() as quiet:
        quiet.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        quiet.enter_context(torch._C.DisableTorchFunction())
        if torch._C._len_torch_dispatch_stack():
            quiet.enter_context(_disable_current_modes())
        yield


class Walk:
    """One snapshot's nodes. A node is [id, type, text, edges, tensor, flags]."""

    def __init__(self, roots: list[Held]) -> None:
        self.nodes: list[list[Any]] = [[0, "", "", roots, None, 0]]
        self.identities: dict[int, tuple[Any, int]] = {}
        self.storages: dict[int, int] = {}
        self.arrivals: list[tuple[int, int, str]] = [(0, 0, "")]  # parent, slot and key
        self.differentiable: list[tuple[int, Any]] = []

    def path(self, node: int) -> str:
        parent, slot, key = self.arrivals[node]
        if parent == 0:
            return key
        if slot == Slot.CELL:
            return f"_closure({self.path(parent)})[{key!r}]"
        is_index = slot in (Slot.INDEX, Slot.KEY) or key.isdigit()
        return self.path(parent) + (f"[{key}]" if is_index else f".{key}")


class Observer:
    def __init__(
        self,
        channel: Channel,
        wrappers: Wrappers,
        filename: str,
        wanted: Collection[str] = (),
        shadows: Shadowing | None = None,
    ) -> None:
        self._channel = channel
        self._wrappers = wrappers
        self._reader = Reader(wrappers, filename)
        self._payloads = Payloads(channel, wanted)
        self._shadows = shadows
        # Only the last statement's objects are held: that is all that identity needs.
        self._previous: dict[int, tuple[Any, int]] = {}
        self._identities = 0
        self._call_nodes = 0

    def statement(self, variables: dict[str, Any], moment: Message, is_last: bool) -> None:
        roots = [
            (Slot.VARIABLE, name, value)
            for name, value in variables.items()
            if not (name.startswith("_") or name == "DEVICE" or type(value) is types.ModuleType)
        ]
        if is_last:
            self._payloads.forget_weights()
        with speaking:
            self._previous = self._snapshot(roots, moment).identities

    def call(self, variables: dict[str, Any], moment: Message) -> Walk:
        is_past_budget = (
            self._call_nodes > _MOST_CALL_NODES or self._payloads.small_bytes > _MOST_SMALL_BYTES
        )
        with speaking:
            walk = self._snapshot(_roots(variables), moment, is_silent=is_past_budget)
            self._call_nodes += len(walk.nodes)
        return walk

    def look(self, variables: dict[str, Any]) -> Walk:
        """Sends nothing."""
        self._payloads.is_silent = True
        with unnoticed():
            return self._walk(_roots(variables), is_of_call=True)

    def _snapshot(self, roots: list[Held], moment: Message, is_silent: bool = False) -> Walk:
        start = time.thread_time()
        modes = [torch.is_grad_enabled(), torch.is_autocast_enabled()]
        self._payloads.is_silent = is_silent
        with unnoticed():
            modes[1] |= torch.is_autocast_cpu_enabled()
            walk = self._walk(roots, "call" in moment)
        message = {**moment, "modes": modes, "nodes": walk.nodes}
        if is_silent:
            text = json.dumps([modes, walk.nodes]).encode()
            message.update(nodes=[], fingerprint=hashlib.sha1(text).hexdigest())
        self._channel.send({**message, "seconds": time.thread_time() - start})
        return walk

    def _walk(self, roots: list[Held], is_of_call: bool) -> Walk:
        """Breadth first, to spare the stack."""
        walk = Walk(roots)
        seen: dict[int, tuple[Any, int]] = {}
        references = 0
        kinds: list[type] = [dict]
        in_library: set[int] = set()  # reached through an attribute of a library's object
        for index, node in enumerate(walk.nodes):
            edges: list[tuple[Any, ...]] = []
            is_installed = bool(node[3]) and objects.is_installed(kinds[index])
            for slot, key, held in node[3]:
                value = self._wrappers.unwrap(held)
                if id(value) not in seen:
                    seen[id(value)] = (value, len(walk.nodes))
                    walk.arrivals.append((index, slot, key))
                    walk.nodes.append(self._node(value, walk, is_of_call))
                    kinds.append(type(value))
                    is_held = index in in_library or (slot == Slot.ATTRIBUTE and is_installed)
                    if is_held and not issubclass(kinds[-1], torch.nn.Module):
                        in_library.add(len(kinds) - 1)
                        # These count as numbers: their layout is the library's business.
                        (walk.nodes[-1][4] or {}).pop("strides", None)
                edge = (slot, key, seen[id(value)][1])
                edges.append(edge if value is held else (*edge, True))
            node[3] = edges
            references += len(edges)
            if references > _MOST_REFERENCES:
                raise TooLargeError(
                    f"the program's variables reach over {_MOST_REFERENCES} objects"
                )
        return walk

    def _node(self, value: Any, walk: Walk, is_of_call: bool) -> list[Any]:
        kind = type(value)
        try:
            facts = self._array(value) if objects.is_numpy(kind) else None
            if facts is not None:
                return [0, "ndarray", "", [], facts, 0]  # a scalar is the same number
            has_identity, type_name, text, held = self._reader.read(value)
            if issubclass(kind, torch.Tensor):
                facts = self._tensor(value, held, walk)
            elif kind is float and self._shadows:
                facts = self._wide({"shape": []}, memoryview(b""), value)
            flags = objects.flags_of(kind) if held or not text else 0
        except TooLargeError:
            raise
        except Exception as error:
            return self._node(Unreadable(error), walk, is_of_call)
        number = len(walk.nodes) if has_identity else 0
        if has_identity and not is_of_call:
            self._identities += 1
            known = self._previous.get(id(value), (value, self._identities))
            walk.identities[id(value)] = known
            number = known[1]
        return [number, type_name, text, held, facts, flags]

    def _wide(self, facts: Message, data: memoryview, owner: Any) -> Message | None:
        """A widened run shows only what it has computed another way."""
        found = self._shadows.of(owner) if self._shadows else None
        if found is None or list(found[0].shape) != list(facts["shape"]):
            return None
        facts.update(dtype=str(found[0].dtype).rpartition(".")[2], precision=found[1])
        self._payloads.add(facts, data, wide=tensors.elements_of(found[0]))
        return facts

    def _array(self, array: Any) -> Message | None:
        read = tensors.read_array(array)
        if read is None:
            return None
        if self._shadows:
            self._wide(*read, array.base)
        else:
            self._payloads.add(*read)
        return read[0]

    def _tensor(self, tensor: Any, held: list[Held], walk: Walk) -> Message | None:
        if tensor.is_nested and type(tensor) is torch.Tensor:
            held.append((Slot.ATTRIBUTE, "unbind()", tensor.detach().unbind()))
            return None
        facts, data = tensors.read_layout(tensor)
        if "storage" in facts:
            facts["storage"] = walk.storages.setdefault(facts["storage"], len(walk.storages) + 1)
        if self._payloads.is_silent:
            del facts["is_view"]  # which is never compared
        facts["is_parameter"] = isinstance(tensor, torch.nn.Parameter)
        if data is not None and self._shadows:
            self._wide(facts, data, tensor)
        elif data is not None:
            is_weight = facts["is_parameter"] and "storage" in facts
            self._payloads.add(facts, data, tensor if is_weight else None)
        facts["requires_grad"] = tensor.requires_grad
        try:
            facts.update(has_grad_fn=tensor.grad_fn is not None, is_leaf=tensor.is_leaf)
        except RuntimeError as error:  # a view whose base was written in another grad mode
            held.append((Slot.ATTRIBUTE, "grad_fn", Unreadable(error)))
            return facts
        if tensor.requires_grad:
            walk.differentiable.append((len(walk.nodes), tensor))
        if tensor.grad is not None:
            held.append((Slot.ATTRIBUTE, "grad", tensor.grad))
        # A compiler may move an intermediate's hooks into its backward graph; a leaf's must stay.
        if facts["is_leaf"] and tensor._backward_hooks:
            held.extend(self._reader.hooks("_backward_hooks", tensor._backward_hooks))
        return facts


def _roots(variables: dict[str, Any]) -> list[Held]:
    return [(Slot.VARIABLE, name, value) for name, value in variables.items()]
